import pytest
from hypothesis import given
from hypothesis import strategies as st

from geoagent.domain.documents import Listing
from geoagent.text import topics
from geoagent.text.normalise import fold_aligned
from geoagent.text.spellings import other_spellings
from geoagent.text.topics.model import LANGUAGES, all_topics


def topics_of(name, *categories, **fields):
    return topics.listing_topics(Listing(name=name, categories=categories, **fields))


@pytest.mark.parametrize("text", ["Fireworks", "hanabi", "花火大会", "불꽃축제", "烟花", "ＦＩＲＥＷＯＲＫ displays"])
def test_one_topic_is_found_in_every_language(text):
    assert topics.find_topics(text) == ("fireworks",)


@pytest.mark.parametrize("text", ["Barcelona", "国分寺", "ハーバー", "ドライブ", "リバプール", "Parkinson", "부산"])
def test_a_topic_word_inside_another_word_is_not_found(text):
    assert topics.find_topics(text) == ()


def test_the_longest_phrase_wins():
    assert topics.find_topics("Christmas markets and art galleries") == ("christmas market", "gallery")


@pytest.mark.parametrize(
    ("name", "topic"),
    [
        ("Park Hotel", "hotel"),
        ("Hotel Central Park", "hotel"),
        ("Musée du Parc", "museum"),
        ("Tower of London", "tower"),
        ("Lake Como", "lake"),
        ("Johanneksenkirkko", "church"),
        ("国分寺駅", "station"),
        ("金閣寺", "temple"),
        ("第48回 川辺花火大会2025", "fireworks"),
    ],
)
def test_a_name_is_what_its_head_word_says(name, topic):
    assert topics.name_topics(name) == (topic,)


@pytest.mark.parametrize("name", ["Church Street", "Festival Hall", "Park Hyatt", "松山", "西新宿", "公園前"])
def test_a_name_whose_head_is_no_topic_has_none(name):
    assert topics_of(name) == ()


def test_a_category_overrules_a_name_but_a_name_refines_a_category():
    assert topics_of("国分寺", "railway=station") == ("station",)
    assert topics_of("Castle", "shop=bicycle") == ("shopping",)
    assert topics_of("Old Church", "highway=residential") == ()
    assert {"museum", "attractions"} <= set(topics_of("Musée Rodin", "see"))


@pytest.mark.parametrize(
    ("category", "topic"),
    [
        ("geonames=PRK", "park"),
        ("https://schema.org/MusicEvent", "concert"),
        ("cuisine=sushi;ramen", "ramen"),
        ("eat", "restaurant"),
        ("美術館", "museum"),
    ],
)
def test_the_sources_own_categories_are_understood(category, topic):
    assert topic in topics_of("X", category)


def test_a_festival_that_is_described_as_having_fireworks_has_them():
    assert "fireworks" in topics_of("川辺夏まつり", description="最後に花火を打ち上げる")
    assert "fireworks" not in topics_of("川辺公園", description="花火は禁止")


def test_what_a_place_is_good_for_counts_as_a_topic():
    assert "family" in topics_of("Old Mill", facts=(("good_for", "family, history"),))


def test_a_query_splits_into_topics_and_the_other_words():
    assert topics.split_query("Harry Potter museums") == (("museum",), "Harry Potter")


@pytest.mark.parametrize(
    ("words", "topic"),
    [
        ("go for a swim", "swimming"),
        ("somewhere to see animals", "animals"),
        ("お参り", "place of worship"),
        ("Wandern gehen", "hiking"),
        ("châteaux forts", "castle"),
        ("cuevas", "cave"),
        ("물놀이", "swimming"),
        ("泡温泉", "hot spring"),
    ],
)
def test_a_loose_wording_names_its_topic_in_a_query(words, topic):
    assert topics.split_query(words) == ((topic,), "")


def test_a_loose_wording_says_nothing_in_prose():
    assert topics.find_topics("Guests can go for a swim") == ()


def test_a_broad_topic_has_the_tags_of_its_narrower_ones():
    assert "amenity=cafe" in topics.osm_tags("food")


def test_an_unknown_topic_is_its_own_label():
    assert (topics.topic_label("pottery", "ja"), topics.osm_tags("pottery")) == ("pottery", ())
    assert not topics.is_event_topic("pottery")


def test_every_label_reads_back_as_its_topic():
    labels = [(topic, topics.topic_label(topic, language)) for topic in all_topics() for language in LANGUAGES]
    assert [(topic, label) for topic, label in labels if topics.find_topics(label) != (topic,)] == []


@pytest.mark.parametrize(
    ("name", "spelling"),
    [("삿포로", "Sapporo"), ("고베", "Kobe"), ("경주", "Gyeongju"), ("신주쿠역", "Shinjuku Station"), ("冲绳", "沖縄")],
)
def test_korean_and_chinese_names_have_the_spelling_of_the_map(name, spelling):
    assert spelling in other_spellings(name)


@given(st.text())
def test_any_text_keeps_its_offsets_and_gives_only_known_topics(text):
    assert len(fold_aligned(text)) == len(text)
    assert all(map(topics.is_known_topic, (*topics.find_topics(text), *topics_of(text, text, description=text))))


def test_no_word_for_a_topic_has_a_digit_since_names_are_read_with_their_digits_alike():
    words = [word for topic in all_topics().values() for some in (*topic.words.values(), topic.other) for word in some]
    assert words and not [word for word in words if any(map(str.isdigit, word))]


@pytest.mark.parametrize(
    ("typed", "topic"),
    [("としょかん", "library"), ("こんびに", "convenience store"), ("博物舘", "museum"), ("動物薗", "zoo")],
)
def test_a_japanese_kind_is_known_in_hiragana_and_with_variant_kanji(typed, topic):
    assert topics.split_query(typed) == ((topic,), "")


def test_grammar_that_sounds_like_a_short_loanword_is_no_topic():
    assert topics.split_query("あいているか、ふりますか")[0] == ()


def test_an_art_museum_is_a_gallery_too():
    assert "gallery" in topics.broader_topics("art museum")
    assert "museum=art" in topics.osm_tags("gallery")
