"""Questions to the operator's OpenAI-compatible endpoint: cached, checked and counted."""

import hashlib
import json
from collections.abc import Callable
from typing import Any, TypeVar

import openai
from django.conf import settings

from catalog.labels.endpoint_prompts import Nonsense, Part
from catalog.labels.models import Answer, Consultation

T = TypeVar("T")

MOST_TOKENS = 1000  # room for a model that reasons before it answers
MOST_FAILURES_RUNNING = 5


class Unanswered(Exception):
    """Says, for staff, why a call gave no usable reply."""


class OutOfCalls(Exception):
    """The budget is spent, or the endpoint keeps failing."""


class Endpoint:
    """Calls and problems are saved on the consultation as they happen, so a restart keeps count."""

    def __init__(self, consultation: Consultation) -> None:
        self.consultation, self.failures_running = consultation, 0
        self.client = openai.OpenAI(
            base_url=settings.STYLIST_LLM_URL,
            # Never None, for which the client would send whatever OPENAI_API_KEY holds.
            api_key=settings.STYLIST_LLM_KEY or "none",
            timeout=settings.STYLIST_LLM_TIMEOUT,
            max_retries=0,
        )

    def ask(self, prompt: list[Part], read: Callable[[str], T], *, about: str) -> T | None:
        """The reply as `read` understands it, or None once the problem has been noted."""
        question = json.dumps([settings.STYLIST_LLM_URL, settings.STYLIST_LLM_MODEL, prompt])
        digest = hashlib.sha256(question.encode()).hexdigest()
        if kept := Answer.objects.filter(pk=digest).first():
            return read(kept.text)
        self._spend_call()
        try:
            reply = self._complete(prompt)
            answer = read(reply)
        except Nonsense as error:
            self._fail(f"{about}: the reply {error} ({reply[:80]!r}).")
            return None
        except Unanswered as error:
            self._fail(f"{about}: {error}.")
            return None
        self.failures_running = 0
        Answer.objects.get_or_create(pk=digest, defaults={"text": reply})
        return answer

    def _spend_call(self) -> None:
        if self.failures_running >= MOST_FAILURES_RUNNING:
            raise OutOfCalls(f"Stopped after {MOST_FAILURES_RUNNING} failures in a row.")
        if self.consultation.calls >= settings.STYLIST_LLM_CALLS:
            raise OutOfCalls(f"The budget of {settings.STYLIST_LLM_CALLS} calls is spent.")
        self.consultation.renew(calls=self.consultation.calls + 1)

    def _fail(self, problem: str) -> None:
        self.failures_running += 1
        self.consultation.renew(problems=[*self.consultation.problems, problem])

    def _complete(self, prompt: list[Part]) -> str:
        # Servers for text-only models may refuse a message in parts.
        is_text = all(part["type"] == "text" for part in prompt)
        content: Any = "\n".join(part["text"] for part in prompt) if is_text else prompt
        try:
            completion = self.client.chat.completions.create(
                model=settings.STYLIST_LLM_MODEL,
                messages=[{"role": "user", "content": content}],
                max_completion_tokens=MOST_TOKENS,
            )
            reply = completion.choices[0].message.content or ""
            return reply.replace("\0", "").encode(errors="replace").decode()
        except openai.APITimeoutError as error:
            raise Unanswered(f"no reply in {settings.STYLIST_LLM_TIMEOUT:g} seconds") from error
        except openai.APIConnectionError as error:
            raise Unanswered("the endpoint could not be reached") from error
        except openai.APIStatusError as error:
            # Not its message, which can quote the key.
            raise Unanswered(f"the endpoint answered with status {error.status_code}") from error
        except (ValueError, LookupError, AttributeError, TypeError) as error:
            # The client builds its result from whatever came, without checking it.
            raise Unanswered("the reply is not a chat completion") from error
