"""One notebook cell could not be parsed.

The other cells are still checked, with the names that this cell may bind treated as unknown. This
holds for notebooks exported as scripts too.

## Why it matters

A leak in this cell, or one that passes through the names that it binds, is not found.

## Example

```python
# %%
X_train, X_test = train_test_split(X)
# %%
summary = X_train.groupby("region").  # expect: LK002
```

## Use instead

```python
# %%
X_train, X_test = train_test_split(X)
# %%
summary = X_train.groupby("region").size()
```
"""
