"""The plain way to send a weekly mail: a CategoricalNB fit and a send() for each shopper.

`mail_speed` runs this against its shop. It prints shoppers a second. It is given every advantage:
the catalogue is encoded beforehand, and it checks no limits, keeps no ledger and gives no reasons.
"""

import sys
import time

import numpy as np
import pandas as pd
from sklearn.naive_bayes import CategoricalNB

from benchmarks.synthetic import start_django
from catalog.attributes import ATTRIBUTES


def measure(sample: int) -> float:
    from django.conf import settings
    from django.core.mail import EmailMultiAlternatives, get_connection

    from catalog.models import Garment
    from recommender.models import Shopper

    garments = pd.DataFrame(Garment.objects.values("pk", "name", "link", *ATTRIBUTES))
    codes = np.column_stack([garments[name].factorize()[0] for name in ATTRIBUTES])
    row_of = {pk: row for row, pk in enumerate(garments["pk"])}
    lines = (garments["name"] + ": " + garments["link"]).to_numpy()

    started = time.perf_counter()
    for shopper in Shopper.objects.select_related("user")[:sample]:
        feedback = list(shopper.feedback.values_list("garment", "verdict"))
        seen = [row_of[garment] for garment, _ in feedback]
        model = CategoricalNB(min_categories=codes.max(axis=0) + 1)
        model.fit(codes[seen], [verdict > 0 for _, verdict in feedback])
        scores = model.predict_log_proba(codes)[:, 1]
        scores[seen] = -np.inf
        picks = lines[np.argsort(-scores)[:6]]
        EmailMultiAlternatives(
            subject="Your picks",
            body="\n".join(picks),
            to=[shopper.user.email],
            alternatives=[("\n".join(f"<p>{pick}</p>" for pick in picks), "text/html")],
            connection=get_connection(settings.MAIL_BACKEND),
        ).send()
    return sample / (time.perf_counter() - started)


if __name__ == "__main__":
    start_django()
    print(measure(int(sys.argv[1])))
