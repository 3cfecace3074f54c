"""Paths, switches and objects from configuration files, OmegaConf and Hydra."""

import shutil
import textwrap
from pathlib import Path

import pytest
from support import FIXTURES, assert_project_is_as_marked, found_in_project, write, write_project

from leaklint.sources import configs
from leaklint.sources.document import UnreadableError

HEAD = """\
import json, tomllib, yaml, hydra, dvc.api
import pandas as pd
from hydra.utils import instantiate, to_absolute_path, get_original_cwd
from omegaconf import OmegaConf
from imblearn.over_sampling import SMOTE
from sklearn.model_selection import train_test_split
"""
SWITCHED = """
def work(is_on):
    X, y = pd.read_csv("X.csv"), pd.read_csv("y.csv")
    if is_on:
        X, y = SMOTE().fit_resample(X, y)
    print(train_test_split(X, y))
"""
MAIN = """
@hydra.main(version_base=None, config_path="conf", config_name="config")
def main(cfg):
    {}
main()
"""


def codes():
    found = found_in_project()
    assert found == found_in_project(takes_shortcuts=False)
    return [code for _, code, _, _ in found]


def switch(code):
    """The value of `SWITCH`, as the branches that are reported show it. None if it is unknown."""
    reported = []
    for call in ("work(", "work(not "):
        write("run.py", HEAD + SWITCHED + code.replace("SWITCH(", call))
        reported.append(codes())
    return {(1, 0): True, (0, 1): False, (1, 1): None}[tuple(map(["LK101"].__eq__, reported))]


def command(words):
    write("dvc.yaml", f"stages:\n  run:\n    cmd: python run.py {words}\n")


@pytest.mark.parametrize(
    ("name", "content", "load", "wanted"),
    [
        ("c.yaml", "a: [{b: no}]", "yaml.safe_load(open('c.yaml'))", False),
        ("c.yaml", "a: [{b: yes}]", "yaml.load(open('c.yaml').read(), Loader=L)", True),
        ("c.json", '{"a": [{"b": null}]}', "json.load(open('c.json'))", False),
        ("c.toml", "[[a]]\nb = 0", "tomllib.load(open('c.toml', 'rb'))", False),
        ("c.yaml", "a: [{b: !!python/name:os.sep }]", "yaml.safe_load(open('c.yaml'))", None),
        ("c.yaml", "a: [{b: no}", "yaml.safe_load(open('c.yaml'))", None),
        ("c.yaml", "[1]", "OmegaConf.load('c.yaml')", None),
        ("c.yaml", "a: [{b: no}]", "yaml.safe_load(open(name))", None),
        ("params.yaml", "a: [{b: no}]", "dvc.api.params_show()", False),
        ("params.yaml", "a: [{b: no}]", "dvc.api.params_show(rev='v1')", None),
        ("c.json", '{"a": [{"b": 1}]}', "dvc.api.params_show('c.json')", True),
    ],
)
def test_a_file_holds_constants(name, content, load, wanted):
    write(name, content)
    assert switch(f"SWITCH({load}['a'][0]['b'])") is wanted


@pytest.mark.parametrize("path", ["../c.yaml", "link.yaml"])
def test_a_file_outside_the_root_is_not_read(path, monkeypatch):
    outside = write("c.yaml", "a: no").resolve()
    write("project/pyproject.toml", "")
    monkeypatch.chdir("project")
    Path("link.yaml").symlink_to(outside)
    assert switch(f"SWITCH(yaml.safe_load(open('{path}'))['a'])") is None


def test_a_file_that_the_program_writes_is_not_read_from_disk():
    write("c.json", '{"a": false}')
    code = "json.dump(new, open('c.json', 'w'))\nSWITCH(json.load(open('c.json'))['a'])"
    assert switch(code) is None


ALIASES = "a0: &a0 [1]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 20)
)


@pytest.mark.parametrize(
    ("form", "content"),
    [
        ("yaml", ALIASES),
        ("yaml", "a: &a [*a]"),
        ("yaml", "a: &a !!pairs [b: *a]"),
        ("yaml", "a: !!bool maybe"),
        ("yaml", "a: !!timestamp never"),
        ("yaml", b"a: \xff"),
        ("json", "[" * 200 + "]" * 200),
        ("json", " " * configs.MAX_BYTES + "{}"),
        ("toml", "a ="),
    ],
    ids=range(9),
)
def test_a_malformed_or_huge_file_is_refused(form, content):
    with pytest.raises(UnreadableError):
        configs.load(str(write("c", content)), form)


DOUBLING = "".join(f"k{n}: ['${{k{n + 1}}}', '${{k{n + 1}}}']\n" for n in range(25))


@pytest.mark.parametrize(
    ("content", "wanted"),
    [
        ("a: ${b.c}\nb: {c: no}", False),
        ("a: ${b.c}\nb: {c: '${.d}', d: '${..e[1]}'}\ne: [no, yes]", True),
        ("a: ${b.c}\nb: ${d}\nd: {c: no}", False),
        ("a: ${b.${name}}\nname: c\nb: {c: no}", False),
        ("a: ${b}", None),
        ("a: ${b}\nb: ${a}", None),
        ("a: ???", None),
        ("a: ${oc.env:A,no}", None),
        ("a: ${eval:1}", None),
        (f"a: no\n{DOUBLING}", None),
    ],
    ids=range(10),
)
def test_interpolation(content, wanted):
    write("c.yaml", content)
    assert switch("SWITCH(OmegaConf.load('c.yaml').a)") is wanted


@pytest.mark.parametrize(
    ("code", "wanted"),
    [
        ("cfg = OmegaConf.merge(cfg, {'b': True})", True),
        ("cfg = OmegaConf.merge(cfg, OmegaConf.create('b: ???'))", False),
        ("cfg = OmegaConf.merge(cfg, OmegaConf.from_cli())", False),
        ("cfg = OmegaConf.merge(cfg, OmegaConf.from_dotlist(['b=true']))", True),
        ("cfg = OmegaConf.merge(cfg, OmegaConf.from_dotlist([word]))", None),
        ("cfg = OmegaConf.merge(cfg, OmegaConf.from_dotlist(words))", None),
        ("cfg = OmegaConf.merge(other, cfg)", False),
        ("cfg = OmegaConf.merge(cfg.part, {})", False),
        ("cfg = OmegaConf.to_container(OmegaConf.select(cfg, 'part'), resolve=True)", False),
        ("OmegaConf.update(cfg, 'b', True)", True),
        ("OmegaConf.update(cfg, key, True)", None),
        ("cfg.own = cfg\ncfg = OmegaConf.create(cfg)", None),
    ],
)
def test_omegaconf(code, wanted):
    write("c.yaml", "a: ${b}\nb: no\npart: {a: '${b}'}")
    assert switch(f"cfg = OmegaConf.load('c.yaml')\n{code}\nSWITCH(cfg['a'])") is wanted


GROUPS = """
    === conf/step/yes_.yaml
    is_on: yes
    === conf/step/no_.yaml
    is_on: no
    === conf/step/derived.yaml
    defaults: [no_]
    === conf/step/loop.yaml
    defaults: [loop, loop]
    === conf/step/old.yaml
    # @package _group_
    is_on: no
    === conf/outer/one.yaml
    defaults: [{/step@_global_.step: no_}]
    === conf/trial/flat.yaml
    # A trial.
    # @package _global_
    step: {is_on: yes}
    === conf/trial/swap.yaml
    # @package _global_
    defaults: [{override /step: yes_}]
"""


@pytest.mark.parametrize(
    ("config", "words", "wanted"),
    [
        ("defaults: [step: no_]", None, False),
        ("defaults: [step: no_]\nstep: {is_on: yes}", None, True),
        ("defaults: [_self_, step: no_]\nstep: {is_on: yes}", None, False),
        ("defaults: [step/derived, optional local: none, override hydra/x: y]", None, False),
        ("defaults: [step: [yes_, old]]", None, False),
        ("defaults: [outer: one]", None, False),
        ("defaults: [step: no_, trial: flat]", None, True),
        ("defaults: [step: no_, trial: swap]", None, True),
        ("defaults: [step: no_, trial: null]", "trial=swap", True),
        ("defaults: [step: no_]", "+trial=flat", True),
        ("defaults: [step: no_, trial: flat]", "~trial", False),
        ("defaults: [step: no_, trial: swap]", "step=no_", False),
        ("defaults: [step: no_]", "step.is_on=true", True),
        ("defaults: [step: no_]", "-m step.is_on=true,false", None),
        ("defaults: [step: no_]", "-m step=no_,yes_", None),
        ("defaults: [step: no_]", "$OVERRIDES", None),
        ("defaults: [step: no_]", "--config-name trial/flat", True),
        ("defaults: [step: stored]", None, None),
        ("defaults: [step: loop]", None, None),
        ("defaults: [{}, 3, [a], null]", None, None),
        ("[", None, None),
    ],
)
def test_composition(config, words, wanted):
    write_project(GROUPS)
    write("conf/config.yaml", config)
    if words:
        command(words)
    assert switch(MAIN.format("SWITCH(cfg.step.is_on)")) is wanted


@pytest.mark.parametrize(
    ("overrides", "wanted"), [("[]", False), ("['step=yes_']", True), ("words", None)]
)
def test_compose(overrides, wanted):
    write_project(GROUPS)
    write("conf/config.yaml", "defaults: [step: no_]")
    code = f"""
        with hydra.initialize(version_base=None, config_path="conf"):
            cfg = hydra.compose(config_name="config.yaml", overrides={overrides})
        SWITCH(cfg.step.is_on)
    """
    assert switch(textwrap.dedent(code)) is wanted


def test_a_configuration_may_be_passed_through():
    write("conf/config.yaml", "a: yes")
    code = MAIN.format("SWITCH(cfg.a)").replace("main()", "main(OmegaConf.create({'a': False}))")
    assert switch(code) is False


@pytest.mark.parametrize(
    ("version", "more", "path", "is_linked"),
    [
        ("version_base='1.3'", "", "cfg.out", True),
        ("version_base='1.1'", "", "cfg.out", False),
        ("", "", "cfg.out", False),
        ("", "hydra: {job: {chdir: no}}", "cfg.out", True),
        ("", "hydra: {run: {dir: .}}", "cfg.out", True),
        ("version_base=None", "hydra: {job: {chdir: yes}}", "cfg.out", False),
        ("", "", "to_absolute_path(cfg.out)", True),
        ("", "", "f'{get_original_cwd()}/{cfg.out}'", True),
        ("", "", "'../../../' + cfg.out", True),
        ("", "full: ${hydra:runtime.cwd}/${out}", "cfg.full", True),
        ("version_base=None", "full: ${oc.env:TOP,.}/${out}", "cfg.full", True),
        ("version_base=None", "full: ${oc.env:TOP}/${out}", "cfg.full", False),
    ],
)
def test_working_directory(version, more, path, is_linked):
    write("conf/config.yaml", f"out: data/both.csv\n{more}")
    main = MAIN.replace('version_base=None, config_path="conf", config_name="config"', "ARGUMENTS")
    main = main.replace("ARGUMENTS", f"'conf', 'config', {version}")
    resample = "SMOTE().fit_resample(pd.read_csv('X.csv'), y)[0]"
    write("make.py", HEAD + main.format(f"{resample}.to_csv({path})"))
    write("run.py", HEAD + main.format(f"print(train_test_split(pd.read_csv({path})))"))
    assert codes() == ["LK101"] * is_linked


STEPS = """
    === own/steps.py
    class Holder:
        def __init__(self, inner):
            self.inner = inner
    def apply(X, step):
        return step.fit_transform(X)
"""


@pytest.mark.parametrize(("kind", "wanted"), [("StandardScaler", ["LK301"]), ("Normalizer", [])])
@pytest.mark.parametrize(
    ("step", "code"),
    [
        ("{_target_: KIND}", "hydra.utils.instantiate(cfg.step).fit_transform(X)"),
        ("{_target_: KIND, _partial_: true}", "hydra.utils.call(cfg.step)().fit_transform(X)"),
        ("{a: [{_target_: KIND}], b: null}", "hydra.utils.call(cfg.step).a[0].fit_transform(X)"),
        ("KIND", "hydra.utils.get_class(cfg.step)().fit_transform(X)"),
        ("{_target_: own.steps.apply, step: {_target_: KIND}}", "hydra.utils.call(cfg.step, X)"),
        ("{_target_: __main__.own, step: {_target_: KIND}}", "hydra.utils.call(cfg.step, X=X)"),
        (
            "{_target_: own.steps.Holder, _recursive_: false, inner: {_target_: KIND}}",
            "hydra.utils.call(hydra.utils.call(cfg.step).inner).fit_transform(X)",
        ),
        (
            "{_target_: sklearn.pipeline.make_pipeline, _args_: [{_target_: KIND}]}",
            "hydra.utils.instantiate(config=cfg.step).fit_transform(X)",
        ),
    ],
)
def test_targets(kind, wanted, step, code):
    write_project(STEPS)
    write("conf/config.yaml", f"step: {step}".replace("KIND", f"sklearn.preprocessing.{kind}"))
    head = "import hydra, pandas as pd\nfrom sklearn.model_selection import train_test_split\n"
    head += "def own(X, step):\n    return step.fit_transform(X)\n"
    body = f"X = pd.read_csv('X.csv'); print(train_test_split({code}))"
    write("run.py", head + MAIN.format(body))
    assert codes() == wanted


def test_a_file_with_no_word_of_a_step_is_checked():
    write_project("""
        === conf/config.yaml
        first: {_target_: sklearn.preprocessing.StandardScaler}
        second: {_target_: sklearn.model_selection.train_test_split}
        === run.py
        import hydra, pandas as pd
        @hydra.main("conf", "config")
        def main(cfg):
            X = hydra.utils.call(cfg.first).fit_transform(pd.read_csv("X"))  # expect: LK301
            a, b = hydra.utils.call(cfg.second, X)
            train(a, b)
        main()
    """)
    assert_project_is_as_marked()


@pytest.mark.parametrize(
    "step",
    ["{_target_: ''}", "{_target_: .a}", "{_target_: 3}", "{_target_: __main__.no}", "null", "a"],
)
def test_a_bad_target_is_unknown(step):
    write("conf/config.yaml", f"step: {step}")
    body = "cfg.a = cfg; instantiate(cfg); SWITCH(instantiate(cfg.step).is_on)"
    assert switch(MAIN.format(body)) is None


@pytest.mark.parametrize(
    ("kind", "path", "old", "new", "wanted"),
    [
        ("clean", "conf/config.yaml", "whole_table: false", "whole_table: true", ["LK101"]),
        ("clean", "conf/config.yaml", "ing.Normalizer", "ing.StandardScaler", ["LK301"]),
        (
            "leaky",
            "conf/step/borderline.yaml",
            "over_sampling.BorderlineSMOTE",
            "under_sampling.NearMiss",
            ["LK103"],
        ),
    ],
)
def test_the_fixtures_depend_on_their_configuration(kind, path, old, new, wanted):
    shutil.copytree(FIXTURES / f"projects/{kind}_config_flags", ".", dirs_exist_ok=True)
    write(path, Path(path).read_text().replace(old, new))
    assert codes() == wanted
