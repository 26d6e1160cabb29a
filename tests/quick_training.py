"""Each tool's training in miniature."""

OPTIONS = {
    "breast-onset": ["--save", "cox"],
    "colorectal": [],
    "lung": ["--bootstraps", 2],
    "nmcrpc": ["--folds", 2, "--importance-folds", 0, "--hidden-units", 4],
    "quality-of-life": ["--repeats", 1],
}


def quick_options(tool, monkeypatch):
    if tool == "breast-onset":
        from core.tools.breast_onset.paper import training

        monkeypatch.setattr(training, "QUICK", [p for p in training.QUICK if p.learner == "cox"])
    elif tool == "colorectal":
        monkeypatch.setattr("core.tools.colorectal.paper.training.FOLDS", 2)
    elif tool == "lung":
        monkeypatch.setattr("core.tools.lung.paper.method.FOLDS", 2)
    return [*OPTIONS[tool], "--cores", 1]
