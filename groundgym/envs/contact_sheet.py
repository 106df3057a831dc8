"""A picture of several problems with their questions and answers."""

from collections.abc import Sequence

from PIL import Image, ImageDraw, ImageFont

from groundgym.envs.problems.problem import Problem
from groundgym.rewards import format_points
from groundgym.rewards.points import decode_truth

_CELL_PX = 320
_COLUMNS = 4
_PAD_PX = 8
_LINE_PX = 17
_INK, _ANSWER_INK = (30, 30, 30), (0, 110, 40)
Font = ImageFont.FreeTypeFont | ImageFont.ImageFont


def contact_sheet(problems: Sequence[Problem]) -> Image.Image:
    """Problems four to a row, and each video on rows of its own with its frames numbered."""
    if not problems:
        raise ValueError("a contact sheet needs at least one problem")
    font = ImageFont.load_default(13)
    cards = [_card(problem, font) for problem in problems]
    full_px = _COLUMNS * (_CELL_PX + _PAD_PX) + _PAD_PX
    places, x, y, bottom = [], _PAD_PX, _PAD_PX, _PAD_PX
    for card in cards:
        if x + card.width > full_px:
            x, y = _PAD_PX, bottom
        places.append((x, y))
        x, bottom = x + card.width + _PAD_PX, max(bottom, y + card.height + _PAD_PX)
    right = max(x + card.width for (x, _), card in zip(places, cards, strict=True))
    sheet = Image.new("RGB", (right + _PAD_PX, bottom), "white")
    for card, place in zip(cards, places, strict=True):
        sheet.paste(card, place)
    return sheet


def _card(problem: Problem, font: Font) -> Image.Image:
    count, height, width, _ = problem.images.shape
    size = (_CELL_PX, max(1, round(height * _CELL_PX / width)))
    columns, rows = min(count, _COLUMNS), -(-count // _COLUMNS)
    card_px, top = columns * (_CELL_PX + _PAD_PX) - _PAD_PX, rows * (size[1] + _PAD_PX)
    pictures = [Image.fromarray(frame).resize(size) for frame in problem.images]
    answer = problem.answer
    if problem.answer_type == "points":
        mask, points = decode_truth(answer)
        answer = format_points(points, problem.convention, (width, height))
        pictures[0].paste("lime", mask=Image.fromarray(mask.astype("uint8") * 128).resize(size))
    lines = [(line, _INK) for line in _wrap(problem.question, font, card_px)]
    lines += [(line, _ANSWER_INK) for line in _wrap(f"{problem.task}: {answer}", font, card_px)]
    card = Image.new("RGB", (card_px, top + _LINE_PX * len(lines)), "white")
    draw = ImageDraw.Draw(card)
    for n, picture in enumerate(pictures):
        x, y = n % _COLUMNS * (_CELL_PX + _PAD_PX), n // _COLUMNS * (size[1] + _PAD_PX)
        card.paste(picture, (x, y))
        if count > 1:
            draw.text((x + 5, y + 3), str(n + 1), _INK, font)
    for n, (line, ink) in enumerate(lines):
        draw.text((0, top - _PAD_PX // 2 + n * _LINE_PX), line, ink, font)
    return card


def _wrap(text: str, font: Font, width_px: int) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and font.getlength(f"{lines[-1]} {word}") <= width_px:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines
