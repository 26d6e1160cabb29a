"""The colorectal paper's 14 schemes, with stacking and voting as scikit-learn's own ensembles."""

from sklearn.ensemble import StackingClassifier, VotingClassifier
from sklearn.naive_bayes import GaussianNB

from core.tools.colorectal.paper import classifiers


def all_schemes(patients, seed):
    basic = classifiers.basic_classifiers(patients, seed)
    members = [(name, basic[name]) for name in classifiers.STACKED]
    return {
        "Stacking": StackingClassifier(members, GaussianNB(), cv=classifiers.inner_folds(seed)),
        "Voting": VotingClassifier(members, voting="soft"),
    } | classifiers.repeating_schemes(patients, seed)
