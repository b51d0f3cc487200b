"""Each site has connections and locks of its own, as a process would."""

from concurrent.futures import ThreadPoolExecutor

from sqlalchemy import select

from pbem.db.tables import Person
from pbem.services.accounts.people import SIGN_IN_LINKS, send_sign_in_link
from pbem.services.core.errors import RefusedError
from pbem.services.seats.invitations import INVITATIONS, check_quota
from tests.support.mails import address


def at_once(make_table, action):
    sites = [make_table().site for _process in range(4)]
    with ThreadPoolExecutor(len(sites)) as pool:
        return list(pool.map(action, sites * 5))


def test_sign_in_mails_are_counted_across_processes(table, make_table):
    before = len(table.mails("ana"))
    at_once(make_table, lambda site: send_sign_in_link(site, address("ana"), "/"))
    assert len(table.mails("ana")) - before == SIGN_IN_LINKS.most


def test_invitations_are_counted_across_processes(table, make_table):
    def invite_a_tenth(site):
        try:
            with site.writing() as transaction:
                ana = transaction.session.scalar(select(Person).filter_by(email=address("ana")))
                check_quota(transaction, ana, INVITATIONS.most // 10)
        except RefusedError:
            return False
        return True

    assert sum(at_once(make_table, invite_a_tenth)) == 10
