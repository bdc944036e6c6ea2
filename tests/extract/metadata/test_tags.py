from seedloft.extract.words import normal_tag


def test_spellings_of_one_tag_meet():
    assert len(set(map(normal_tag, ["ruby-on-rails", "RubyOnRails", "Ruby on Rails", "#ruby_on_rails"]))) == 1
    assert normal_tag("Node.js") == normal_tag("nodejs")


def test_different_tags_stay_apart():
    tags = ["C", "C++", "C#", ".NET", "net", "web 2.0", "web 20", "año", "ano", "-", "#"]
    assert len(set(map(normal_tag, tags))) == len(tags)
