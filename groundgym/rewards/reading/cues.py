"""The English that tells how a mention, written §, is meant. All of it is in lower case."""

import re

from groundgym.rewards.reading.mentions import Cue

_ROUGHLY = r"(?:about|around|approximately|approx|roughly|exactly|nearly|almost|just|only|some)"
_MAYBE = r"(?:maybe|perhaps|possibly|probably|likely|potentially)"
_SMALL_WORD = r"(?:the|an?|option|choice|object|point|even|be|in|to|on|my|your)"
_LEAD_IN = rf"(?:(?:{_ROUGHLY}|{_MAYBE}|{_SMALL_WORD}) ){{0,4}}"
_OPENING = r"""[(\["'~]{0,2}"""
_CLOSING = r"""[)\]"']{0,2}"""

# How firmly it is offered.

BOUND = Cue(
    before=r"(?:\b(?:(?:more|less|fewer|greater|larger|smaller|longer|shorter) than|at least"
    r"|at most|up to|upwards of|(?<!just )(?<!slightly )(?<!little )(?<!bit )(?:over|under)|above"
    r"|below|within|beyond|exceeds?|between(?! the)|(?:minimum|maximum|min|max)(?: of|:)?"
    rf"|as (?:many|few) as|or equal to) {_LEAD_IN}|(?:<|(?<![-=\w/\"])>)=? ?|\bbetween § and )"
    rf"{_OPENING}",
    after=r"\+| ?\+/?-|(?: [a-z]+){0,3},? \(?(?:or (?:\w+ )?(?:more|less|fewer|greater|higher|lower"
    r"|above|below|over|under|longer|shorter)|at (?:the )?(?:very )?(?:least|most)(?! [a-z])"
    r"|and up\b|give or take|plus or minus|minimum|maximum)",
)
ALTERNATIVE = Cue(
    before=rf"(?:\beither|^[^§]*\w,? or) {_LEAD_IN}{_OPENING}",
    after=rf"{_CLOSING},? \(?or(?![a-z])(?! (?:so\b|thereabouts|{_LEAD_IN}{_OPENING}§))",
)
DENIAL = Cue(
    before=r"(?:\b(?:not|never|neither|nor|cannot|rather than|instead of|except|excluding"
    r"|other than|anything but|rules? out|ruling out|eliminates?|eliminating)|n't)"
    r"(?: (?:think|believe|say|see|choose|pick|it's|it|that|there|is|are|the answer|really|quite))*"
    rf":? (?:(?!only|just){_LEAD_IN}){_OPENING}|!= ?"
    r"|\bif\b.*\b(?:were|had)\b(?! to\b).*(?:\bwould|'d)\b(?:(?!\bbut\b).)*",
    after=rf"{_CLOSING} (?:is|was|would be) (?:wrong|incorrect|ruled out|eliminated|a mistake"
    r"|not (?:right|correct|it\b|the answer))",
)
QUESTION = Cue(
    before=r"\b(?:if|whether|unless|assuming|suppose|supposing)\b(?:(?!\bthen\b|answer)[^,:])*"
    r"|\b(?:if|whether|for) (?:the|my|our) (?:\w+ )?answer (?:is|were|(?:to|should|would) be) \W?"
    r"|^(?:of|among) (?:the options )?(?:(?:the )?\(?§\)?, )*"
    r"(?:(?:the )?\(?§\)?,? and )?(?:the )?\(?"
    r"|\b(?:initially|at first(?: glance| sight)?)\b,?(?:(?!\bbut\b)[^,§])*"
    r"|\b(?:can't|cannot|can not|unable to|impossible to|no way to|not sure|don't know)\b"
    r"(?:(?!\bbut\b|answer)[^,:])*"
    # The question in other words.
    r"|\b(?:(?:you|user|question|task|problem|prompt)(?:'re|'s| are| is)? (?:ask|want|say|state"
    r"|tell|give|mention)\w*|(?:we|i)(?:'re|'m| are| am| was| were) (?:told|asked|given))\b"
    r"(?:(?!\b(?:but|which is|it is|there (?:is|are)|answer is)\b|, and|:| - ).)*"
    r"|\b(?:answer|reply|respond) (?:with|should|must) .*\b(?:such as|e\.?g|for example|like),? .*"
    r"|\b(?:options|choices) (?:\w+ )?(?:are|include):? .*",
    after=r"(?:(?!, (?:right|correct|\w+n't \w+)\?)[^?])*\?"
    r"|,? i (?:can't|cannot|don't|do not|am unable to) (?:know|tell|say|answer|determine|help)",
)
REFUSAL_THEN_GUESS = re.compile(
    r"\b(?:(?:can't|cannot|unable to|impossible to|no way to) (?:tell|say|know|determine|answer)"
    r"|not sure|unsure|don't know|do not know|no idea)\b(?! (?:the )?(?:exact|precise))[^§]*"
    r"\b(?:could|might|may|maybe|perhaps|possibly)\b[^§.]*\Z"
)
DOUBT = Cue(
    before=rf"(?:\b(?:{_MAYBE}|might|may|could|if|unless|otherwise|else|possible"
    r"|alternative(?:ly|s)?|possibility|(?:second|other|another|backup) "
    r"(?:guess|choice|option|answer)|runner-up|arguably|also (?:say|be|accept))\b[^§]*"
    rf"|(?:^|[,(] ?)or,? (?:[a-z']+ ){{0,4}}{_OPENING})",
    after=r"[^§,:]*\b(?:if|unless|otherwise|depending|possible|plausible|possibility|just as"
    r"|equally|(?:could|might|may)(?: \w+){0,3}(?:\W*\Z| (?:right|correct|closest|closer|answer))"
    r"|also (?:correct|right|works|valid|fits|close))\b",
)
ADDITION = Cue(before=r"\b(?:another|plus) ", after=r" (?:more|additional|extra)\b")
AS_WELL = Cue(after=r"[^§]*\b(?:too|as well)\W*\Z")

# What stands between two mentions that belong together.

OR_GAP = re.compile(
    rf"{_CLOSING}(?:(?: [a-z]+){{0,4}}[,.]?\s?\(?(?:or|nor|and/or|vs|versus),?\s?"
    rf"(?:(?:rather|actually|else|it's|it is|it could be|there are),? )?{_LEAD_IN}| ?[/|] ?)"
    rf"{_OPENING}"
)
RANGE_GAP = re.compile(rf" ?(?:--?|~|\.\.\.?|\+/?-) ?| (?:to|through) {_LEAD_IN}")
LIST_GAP = re.compile(
    rf"{_CLOSING}(?:,? (?:and|&) |, ?| |&)(?:the |option |object |point )?[\[\"']?|\),? ?\(?"
)
LIST_TAIL = re.compile(r"\A(?:\)?(?:, |,? and |,? or )(?:the )?\(?§)+")

# How plainly it is presented as the answer.

INFERENCE = re.compile(
    r"(?:(?<!or )(?<!do )(?<!think )\bso\b(?! (?:far|that|many|much|close)\b)|[-=]>"
    r"|\b(?:therefore|thus|hence|consequently|in conclusion|conclusion:|in summary|to sum up"
    r"|i conclude|(?:which|that|this) (?:makes|gives|means|leaves|yields)|making|giving|leaving"
    r"|for a total of|results? in|resulting in|rounds? to|rounded to)(?![a-z]))"
)
_IS = r"""["']? ?(?:[:=]|-(?= )|\b(?:is|be|remains)\b)"""
_SUCH = (
    r"(?: (?:to|for) (?:the|this|your) question|,? (?:then|therefore|here|would|should|must),?)?"
)
FINAL_LABEL = Cue(before=rf"\bfinal[_ ](?:answer|count|estimate|choice|result){_SUCH}{_IS}.*")
LABEL = Cue(
    before=rf"(?:\b(?:answer|(?:correct|right|best|my) (?:option|choice|estimate|guess))"
    rf"{_SUCH}{_IS}|^(?:total|result):"
    r"|\bi(?:'ll|'d| will| would)? (?:go with|choose|pick|select|answer)\b).*"
)
LEADS_ON = Cue(after=rf".*(?:{INFERENCE.pattern}|=)[^§]*§")
EXPLANATION = Cue(
    before=r"§.*\b(?:because|since|given that|including|namely|consisting of|made up of)\b.*"
    r"|§[^§]*\([^)]*|^(?:[^§:]*answer:)?[^§:]*§[^§,:]*(?::| - ).*|^\(?§\)?, as .*"
)
EQUALS = Cue(before=rf"(?:=|\bequals) ?{_LEAD_IN}~?")
STATEMENT = Cue(
    before=r"^(?:(?:in|from|across|based on|looking at) [\w ]+, )?(?:there(?:'s| is| are)|that's"
    r"|that is|i (?:can )?(?:see|count|found|counted)|the (?:count|number of [\w ]+) is"
    r"|the (?:\w+ )?(?:scene|image|picture|photo|video|room) (?:has|shows|contains|holds))"
    rf"(?: a total of)? {_LEAD_IN}"
)
NOUN_ONLY = re.compile(r" (?!is\b|are\b)\w+(?: in the \w+)?\W*")
PARTIAL = Cue(before=r"\b(?:so far|running)\b[^§]*", after=r"[^§,]*\b(?:so far|up to now)\b")
HIDDEN = frozenset({"hidden", "occluded", "obscured"})

# Changes of mind.

CORRECTION = re.compile(
    r"\b(?:wait|oops|sorry|correction|i meant?|scratch that|make that|my mistake|i was wrong"
    r"|on second thoughts?|on (?:closer|second|further) \w+|looking (?:again|closer|more closely)"
    r"|re-?count(?:ing)?|reconsider(?:ing)?|miscounted|that's wrong|that is wrong)\b"
    r"|(?:[,.!?\n-] ?|\b(?:but|it's|it is|there are) )actually\b|\bno ?[,:.!-]"
)
RETRACTION = re.compile(
    r"\b(?:(?:that|this)(?:'s| is| was) (?:wrong|incorrect|not (?:right|correct))|scratch that"
    r"|never ?mind|just kidding|i was wrong|i missed|i miscounted"
    r"|(?:or|maybe|perhaps|possibly) not(?! [a-z])"
    r"|(?:maybe|perhaps|possibly|(?:may|might|could) be) (?:even )?(?:more|fewer|less)"
    r"|answer(?::| is) (?:unknown|unclear|undetermined|n/a|i don't know|i do not know|cannot))"
)

# Words that do not say what a mention is about.

_FILLER = """
a about actually again all almost also altogether an and answer apart appear appears approx
approximately are around as away be believe best but can choice clearly closer closest correct
correction could count definitely distance estimate exactly final guess here hmm however i i'd i'll
image in is it it's its just least like likely looks make may maybe me mean meant might most my
nearer nearest no not of oh ok okay one only oops option or perhaps picture possibly probably result
right roughly say scene see seem seems should so sorry sure that that's the them then there there's
they they're think this though to too total visible wait well would yes you your
"""
FILLER = frozenset(_FILLER.split())
