"""The file could not be read or parsed.

The message names the cause: a syntax error, Python 2, merge conflict markers, a Git LFS pointer, a
cut-off notebook, bytes that are not in the file's encoding, no permission, or a size or nesting
limit. The other files are still checked.

## Why it matters

Nothing in this file was checked, so it may hold any leak.

leaklint is no syntax checker. It does not parse a file, or a line that only prints or plots, where
no rule could find anything, so syntax errors there may pass.

## Example

```python
X_train, X_test = train_test_split(X)
print "done"  # expect: LK001
```

## Use instead

```python
X_train, X_test = train_test_split(X)
print("done")
```
"""
