from celery import shared_task


@shared_task(name="refresh_results")
def refresh() -> None:
    from stylist.earnings.totals import store_totals
    from stylist.staff.results.reports import store_report  # SciPy is slow to load

    store_totals()
    store_report()
