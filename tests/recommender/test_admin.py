import pytest
from django.urls import reverse

from recommender.models import Feedback
from tests.factories import make_shopper
from tests.recommender.helpers import judge


@pytest.mark.parametrize("query", [{"q": "ADA@example.com"}, {"q": "HERS"}, {"shopper": None}])
def test_feedback_is_found_by_address_sku_or_shopper(staff_client, shopper, query):
    judge(shopper, 1, sku="HERS")
    judge(make_shopper(), 1)
    query = {name: value or shopper.pk for name, value in query.items()}
    response = staff_client.get(reverse("admin:recommender_feedback_changelist"), query)
    assert list(response.context["cl"].result_list) == [Feedback.objects.get(shopper=shopper)]


@pytest.mark.parametrize("model", ["feedback", "shopper"])
def test_lists_cost_no_query_a_row(staff_client, model, django_assert_max_num_queries):
    for _ in range(25):
        judge(make_shopper(), 1)
    with django_assert_max_num_queries(12):
        assert staff_client.get(reverse(f"admin:recommender_{model}_changelist")).status_code == 200


def test_a_shopper_links_to_their_feedback(staff_client, shopper):
    judge(shopper, 1, 2)
    page = staff_client.get(reverse("admin:recommender_shopper_change", args=[shopper.pk]))
    assert f'?shopper={shopper.pk}">2 verdicts' in page.text


def test_a_shopper_is_deleted_only_with_their_user(staff_client, shopper):
    judge(shopper, 1)
    for page, status in [("recommender_shopper_delete", 403), ("accounts_user_delete", 302)]:
        response = staff_client.post(reverse(f"admin:{page}", args=[shopper.pk]), {"post": "yes"})
        assert response.status_code == status
    assert not Feedback.objects.exists()
