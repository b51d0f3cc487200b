"""What the pages' script does, for tests that have no browser."""

import json
import secrets


class Tab:
    """One open page, in which someone types into a form without sending it."""

    def __init__(self, table, name, path):
        self.browser, self.path = table.browser(name), path
        self.page = self.browser.get(path)
        self.id, self.sequence = secrets.token_hex(6), 0

    def type(self, field, text):
        form = self.page.soup.select_one(f'[name="{field}"]').find_parent("form")
        hidden, bar = self.page.fields(form), self.page.soup.select_one("#draft-status")
        self.sequence += 1
        saving = {
            "person": int(bar["data-person"]),
            "state": json.loads(hidden["form.state"]),
            "token": hidden["form.token"],
            "tab": self.id,
            "sequence": self.sequence,
            "fields": {field: text},
        }
        headers = {"X-CSRFToken": bar["data-csrf"]}
        return self.browser.client.post("/drafts", json=saving, headers=headers)


def all_kept(browser):
    """Every page of a person's drafts and kept texts, as one text."""
    pages = [browser.get("/texts")]
    while "Older texts" in pages[-1]:
        pages.append(pages[-1].follow("Older texts"))
    return " ".join(page.text for page in pages)
