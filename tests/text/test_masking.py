import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aspectra.text.contacts import contacts
from aspectra.text.masking import mask, mask_all, mask_column, masked, masked_all, shown

NUMBERS = [
    "4111 1111 1111 1111",
    "4111-1111-1111-1112",  # its check digit is wrong
    "4111111111111111",
    "3782 822463 10005",
    "4111\u00a01111\u00a01111\u00a01111",
    "4111 - 1111 - 1111 - 1111",
    "+1 202 555 0142",
    "(202) 555-0142",
    "202.555.0142",
    "555-0142",
    "+44 (0)20 7946 0958",
    "07700900123",
    "06.12.10.11.12",
    "06-12-10-11-12",
    "8 (912) 10-11-12",
    "030/12 34 56",
    "０９０－１２３４－５６７８",
    "GB29 NWBK 6016 1331 9268 19",
    "nl91abna0417164300",
    "ES91 2100 0418 4502 0005 1332",
    "31926819",
    "AC00123456",
]


@pytest.mark.parametrize("number", NUMBERS)
def test_a_card_phone_or_account_number_is_hidden_whole(number):
    assert mask(f"They took {number} and left.") == "They took [number] and left."
    assert mask(f"Mine ({number}).") == "Mine ([number])."


@pytest.mark.parametrize(
    "address",
    ["pat.example@example.com", "o'neil+shop@mail.example.co.uk", "jörg@bücher.example", "a(at)example(dot)org"],
)
def test_an_address_is_hidden_whole(address):
    assert mask(f"Write to '{address}'. Thanks") == "Write to '[e-mail]'. Thanks"


def test_text_without_spaces_keeps_its_words():
    assert mask("请打13800138000或写信到li@example.cn谢谢") == "请打[number]或写信到[e-mail]谢谢"


def test_a_short_number_is_hidden_where_the_writer_says_what_it_is():
    assert mask("My account number is 48213, card ending in 1234, PIN: 0000.") == (
        "My account number is [number], card ending in [number], PIN: [number]."
    )


@pytest.mark.parametrize(
    "text",
    [
        "Stayed 12/03/2024-15/03/2024, room 1204.",
        "On 2024-03-12 10:30:15.123456 and 1.2.24 - 3.2.24",
        "Open 10.30-11.45, or 0900-1730, or 10:30 - 11:45",
        "Paid £1,250,000.50, then 1 250 300 € and $1200-1450",
        "Worked there 2019-2021 for 1500-2000 a month, 1 500 000 in all",
        "10/10 10/10 would go again @ 7.30pm, thanks @example",
        "Flight BA2490 at gate 12, version 10.2.3",
        "I closed my account in 2019. 4500 points were lost.",
    ],
)
def test_dates_times_prices_and_scores_stay(text):
    assert mask(text) == text


def test_a_clause_is_placed_in_the_masked_text_even_if_it_holds_half_a_number():
    text = "Call 202 555 0142, the food was cold, a@example.org"
    hidden = masked(text)
    assert hidden.spans == ((5, 17, "[number]"), (38, 51, "[e-mail]"))
    assert hidden.part(19, 36) == "the food was cold"
    assert hidden.part(0, 8) == "Call [number]"
    assert hidden.part(13, 27) == "[number], the food"


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*NUMBERS, "a@example.org", "cold", "5", "é"])).map(", ".join), st.data())
def test_any_part_of_a_text_shows_no_more_than_the_whole(text, data):
    start, end = sorted(data.draw(st.integers(0, len(text))) for _ in range(2))
    hidden = masked(text)
    assert hidden.part(0, len(text)) == hidden.text == mask(hidden.text)
    assert set(hidden.part(start, end)) <= set("[number][e-mail]cold, 5é")


def test_a_column_keeps_its_order_and_gaps():
    column = pl.Series("term", ["soup", None, "a@example.org", "room 12", "a@example.org"])
    assert mask_column(column).to_list() == ["soup", None, "[e-mail]", "room 12", "[e-mail]"]
    assert mask_column(column[:2]).to_list() == ["soup", None]


@settings(max_examples=300)
@given(st.lists(st.lists(st.sampled_from([*"12٣- ()/xİ", "pin ", "555", "a%40b.org", "a&#x40;b.org"])).map("".join)))
def test_the_quick_look_at_a_batch_rules_out_no_text_that_holds_something(texts):
    texts += [*NUMBERS, "pin 1a2-b3", "a&amp;#064;b.org", "a (AT) b.org"]
    assert [bool(one.spans) for one in masked_all(texts, keep_names=True)] == [bool(contacts(text)) for text in texts]


@pytest.mark.parametrize(
    "address",
    [
        "3 Larkwhistle Lane, Nethercombe",
        "Flat 2, 14b baker street, London NW1 6XE",
        "1600 West 5th Ave, Apt 12, Dayton, OH 45402",
        "27 Orchard Close",
        "88 MILL ROAD",
        "Hauptstraße 12, 10115 Berlin",
        "Berliner Str. 7a",
        "Lindenweg 4",
        "12 rue de la Paix",
        "Calle Mayor, 5",
        "Keizersgracht 101",
        "PO Box 1234",
    ],
)
def test_a_street_address_is_masked_unless_names_are_kept(address):
    text = f"It never came to {address}. Why not?"
    assert mask(text) == "It never came to [address]. Why not?"
    assert mask(text, keep_names=True) == text


@pytest.mark.parametrize(
    "text",
    [
        "It is a 10 minute drive, or 2 miles down the road.",
        "The 2 TB Hard Drive died, and so did the 3 way switch.",
        "Their branch on Mill Road is a 5 star place.",
        "I flew from Frankfurt to Singapore with Lufthansa on Monday.",
        "The Chicken Biryani and the Tiramisu were cold.",
        "My Samsung will not pair, and Amazon refused a refund.",
        "Die Versicherung hat meinen Antrag ohne Begründung abgelehnt.",
        "Price is high, and the bill will mark the end.",
    ],
)
def test_firms_places_things_and_distances_stay(text):
    assert mask(text) == text


@pytest.mark.parametrize(
    ("text", "hidden"),
    [
        ("Receptionist Marjorie was rude", "Receptionist [name] was rude"),
        ("Rajesh Gupta never called back.", "[name] never called back."),
        ("I saw Dr. O'Connor and Mrs Okafor-Brown.", "I saw Dr. [name] and Mrs [name]."),
        ("thanks to priya for the help", "thanks to [name] for the help"),
        ("OUR WAITER CARLOS WAS GREAT", "OUR WAITER [name] WAS GREAT"),
        ("Jennifer's advice was wrong.", "[name]'s advice was wrong."),
        ("Frau Schneider hat mir sehr geholfen.", "Frau [name] hat mir sehr geholfen."),
        ("Merci à Camille pour son accueil.", "Merci à [name] pour son accueil."),
    ],
)
def test_a_name_is_masked_unless_names_are_kept(text, hidden):
    assert mask(text) == hidden
    assert mask(f"{text} a@example.org", keep_names=True) == f"{text} [e-mail]"


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.lists(st.sampled_from(["Anna", "Mr", "Lee", "thanks", *" \n\0.İ🙂\ud83d"])).map("".join)))
def test_a_text_is_masked_alike_in_any_batch(texts):
    assert mask_all(texts) == list(map(mask, texts))


def test_a_whole_cell_loses_what_its_writer_did_not_write_and_keeps_its_offsets():
    signed = "The <b>soup</b> was cold.\n\nKind regards,\nOrla Quenby\nHead of Sales"
    quoted = "Still broken.\n\nOn 3 March 2025 at 10:02, Help <help@example.org> wrote:\n> We have mended it."
    cells = shown([signed, "", "Trip Verified | Cramped.", quoted, "Fine.\n\nReally."], "en", keep_names=True)
    assert [cell.text for cell in cells] == [
        "The <b>soup</b> was cold.",
        "",
        "Cramped.",
        "Still broken.",
        "Fine.\n\nReally.",
    ]
    assert cells[2].part(16, 23) == "Cramped"
