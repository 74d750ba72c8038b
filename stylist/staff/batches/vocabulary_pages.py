"""The pages where staff add, rename and merge the vocabulary's values."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from catalog.attributes import ATTRIBUTES
from catalog.forms import TermForm
from catalog.language.attribute_cells import CLOSED_ATTRIBUTES
from catalog.models import Term
from catalog.vocabulary import count_uses, merge_terms, values_around
from stylist.staff.batches.forms import MergeForm
from stylist.web.access import staff_required
from stylist.web.request import Request


@staff_required
def vocabulary(request: Request) -> HttpResponse:
    attribute, query = request.GET.get("attribute", "style"), request.GET.get("q", "").strip()
    if attribute not in ATTRIBUTES:
        raise Http404
    form = TermForm(request.POST or None, instance=Term(attribute=attribute))
    if form.is_valid():
        return _back_to_list(request, form.apply(), "Added {name}.")
    uses = count_uses(attribute)
    terms = [
        (term, uses[term.name])
        for term in Term.objects.filter(attribute=attribute)
        if query.casefold() in "\n".join([term.name, *term.synonyms]).casefold()
    ]
    terms.sort(key=lambda pair: (not pair[1], pair[0].name.casefold()))
    context = {
        "attributes": ATTRIBUTES,
        "attribute": attribute,
        "is_closed": attribute in CLOSED_ATTRIBUTES,
        "query": query,
        "page": Paginator(terms, 100).get_page(request.GET.get("page")),
        "form": form,
    }
    return render(request, "staff/batches/vocabulary.html", context)


@staff_required
def term(request: Request, pk: int) -> HttpResponse:
    term = get_object_or_404(Term, pk=pk)
    name, is_merging = term.name, "into" in request.POST
    neighbours = values_around(term)  # The form writes a refused name on the term.
    form = TermForm(None if is_merging else request.POST or None, instance=term)
    merge_form = MergeForm(request.POST if is_merging else None, term=term)
    is_closed = form.fields["name"].disabled = term.attribute in CLOSED_ATTRIBUTES
    if form.is_valid():
        return _back_to_list(request, form.apply(), "Saved {name}.")
    if not is_closed and merge_form.is_valid():
        merge_terms(term=term, into=merge_form.cleaned_data["into"])
        return _back_to_list(request, merge_form.cleaned_data["into"], "Merged into {name}.")
    context = {
        "attribute": term.attribute,
        "name": name,
        "uses": count_uses(term.attribute)[name],
        "form": form,
        "merge_form": None if is_closed else merge_form,
        "values": neighbours,
    }
    return render(request, "staff/batches/term.html", context)


def _back_to_list(request: Request, term: Term, message: str) -> HttpResponse:
    messages.success(request, message.format(name=term.name))
    return redirect(reverse("batches:vocabulary", query={"attribute": term.attribute}))
