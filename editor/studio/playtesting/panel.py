"""The panel below the level: a playtest's verdict, what to fix, and the risk along the way."""

import pygame

from gpagents.editor.studio import theme
from gpagents.editor.studio.commands import Command
from gpagents.editor.studio.desk import Desk
from gpagents.editor.studio.playtesting.overlay import death_colour
from gpagents.editor.studio.playtesting.review import Review
from gpagents.editor.studio.theme import GAP, NORMAL, SMALL, shortened
from gpagents.games.drawing.shapes import Colour, badge, font, write
from gpagents.playtesting.findings import Survey
from gpagents.wording import percent

HEIGHT = 186
_LINE, _NUMBER = 20, 24
_CHART_WIDTH = 250


class PlaytestPanel:
    """A line that is cut short is shown whole while the pointer rests on it, or once it is chosen."""

    def __init__(self, desk: Desk, review: Review) -> None:
        self._desk, self._review = desk, review
        self.area = pygame.Rect(0, 0, 0, 0)
        self.rows: dict[int, pygame.Rect] = {}
        """Of the entries in sight."""
        self._keys: list[tuple[pygame.Rect, Command]] = []
        self._first, self._followed = 0, review.chosen

    def handle(self, event: pygame.Event) -> bool:
        if self._desk.host.captured or not self.area.collidepoint(self._desk.ui.pointer):
            return False
        if event.type == pygame.MOUSEWHEEL:
            self._first -= event.y
        elif event.type == pygame.MOUSEBUTTONDOWN:
            for index, row in self.rows.items():
                if row.collidepoint(event.pos) and index < len(self._review.entries):
                    self._review.choose(index)
            for place, command in self._keys:
                if place.collidepoint(event.pos) and command.action and command.enabled():
                    command.action()
        return event.type in (pygame.MOUSEWHEEL, pygame.MOUSEBUTTONDOWN)

    def draw(self, surface: pygame.Surface) -> None:
        review = self._review
        surface.fill(theme.PANEL, self.area)
        room = self.area.inflate(-2 * GAP - 4, -GAP)
        self._draw_line(surface, room.move_to(height=_LINE + 2), *review.headline)
        self._draw_keys(surface, room.move_to(height=_LINE).move_to(bottom=room.bottom))
        body = pygame.Rect(room.left, room.top + _LINE + 2, room.width, room.height - 2 * _LINE - 6)
        survey = review.finding.survey if review.finding else Survey()
        if any(risk.chance for risk in survey.curve):
            chart = body.move_to(width=min(_CHART_WIDTH, body.width // 3)).move_to(right=body.right)
            self._draw_risk(surface, chart, survey)
            body.width -= chart.width + 2 * GAP
        self._draw_heat_key(surface, survey)
        details = review.details[:1].upper() + review.details[1:]
        self._draw_line(surface, body.move_to(height=_LINE), details, theme.DIM)
        self._draw_entries(surface, pygame.Rect(body.left, body.top + _LINE, body.width, body.height - _LINE))

    def _draw_line(self, surface: pygame.Surface, row: pygame.Rect, text: str, colour: Colour) -> None:
        shown = shortened(text, row.width)
        write(surface, shown, row.midleft, NORMAL, colour, "midleft")
        if shown != text and row.collidepoint(self._desk.ui.pointer) and not self._desk.dialog:
            self._desk.say(text, seconds=0.1)

    def _draw_entries(self, surface: pygame.Surface, room: pygame.Rect) -> None:
        review, count = self._review, max(1, room.height // _LINE)
        entries, chosen, width = review.entries, review.chosen, room.width - GAP - 2
        whole = "" if chosen is None else entries[chosen].advice.sentence
        more_lines = min(count, -(-theme.paragraph(whole, width - _NUMBER).height // _LINE)) - 1
        count -= max(0, more_lines)
        if chosen is not None and chosen != self._followed:
            self._first = min(max(self._first, chosen - count + 1), chosen)
        self._first, self._followed = max(0, min(self._first, len(entries) - count)), chosen
        self.rows, top = {}, room.top
        for index in range(len(entries))[self._first : self._first + count]:
            advice, style = entries[index]
            lines = 1 + more_lines * (index == chosen)
            row = self.rows[index] = pygame.Rect(room.left, top, width, _LINE * lines)
            text, top = row.move_to(left=row.left + _NUMBER, width=width - _NUMBER), row.bottom
            ink, number = (theme.FAINT, theme.FAINT) if review.is_stale else (theme.TEXT, style.colour)
            if index == chosen:
                pygame.draw.rect(surface, theme.RAISED, row.inflate(GAP, 0), border_radius=4)
                surface.blit(theme.paragraph(whole, text.width, ink), text.move(0, 2), ((0, 0), text.size))
            else:
                self._draw_line(surface, text, advice.sentence, ink)
            write(surface, str(index + 1), (row.left, row.top + 2), NORMAL, number, face="DejaVuSans-Bold")
        theme.scroll_bar(surface, room, self._first, count, len(entries))
        if not entries and review.tester.finished and not review.is_stale:
            self._draw_line(surface, room.move_to(height=_LINE), "It found nothing to fix.", theme.TEXT)

    def _draw_keys(self, surface: pygame.Surface, row: pygame.Rect) -> None:
        left, self._keys = row.left, []
        for word, command in self._review.actions.items():
            if not command.enabled() or left + font(SMALL).size(command.key_name + word)[0] + 15 > row.right:
                continue
            cap = theme.keycap(surface, command.key_name, (left, row.centery))
            colour = theme.GREEN if command.lit() else theme.TEXT
            place = cap.union(write(surface, word, (cap.right + 5, row.centery), SMALL, colour, "midleft"))
            self._keys.append((place, command))
            left = place.right + 10
            if place.collidepoint(self._desk.ui.pointer):
                self._desk.hover = command.explanation

    def _draw_risk(self, surface: pygame.Surface, room: pygame.Rect, survey: Survey) -> None:
        """A bar for each move of the modelled player."""
        most, last = max(risk.chance for risk in survey.curve), max(1, *(risk.frame for risk in survey.curve))
        title = shortened(f"Risk by move, up to {percent(most)}", room.width, SMALL)
        write(surface, title, (room.left, room.top + 3), SMALL, theme.DIM)
        plot, pointer = (
            pygame.Rect(room.left, room.top + _LINE, room.width, room.height - _LINE - 2),
            self._desk.ui.pointer,
        )
        surface.fill(theme.BACK, plot)
        bars = []
        for risk in (risk for risk in survey.curve if risk.chance):
            bar = pygame.Rect(0, 0, 3, max(1, round((plot.height - 2) * risk.chance / most)))
            bar.bottomleft = plot.left + (plot.width - 3) * risk.frame // last, plot.bottom
            surface.fill(theme.AMBER, bar)
            bars.append((abs(bar.centerx - pointer[0]), -risk.chance, risk))
        if plot.collidepoint(pointer):
            _, _, risk = min(bars)
            cell = self._desk.editor.level.spelt(risk.at)
            self._desk.hover = (
                f"The move from {cell} loses {percent(risk.chance)} of the players who get there."
            )

    def _draw_heat_key(self, surface: pygame.Surface, survey: Survey) -> None:
        """Over the level's bottom left corner."""
        left = self.area.left + GAP
        for cause in (cause for cause, cells in survey.deaths.items() if any(cells.values())):
            at = left, self.area.top - 2 * GAP
            left = badge(surface, f"■ {cause}", at, SMALL, death_colour(cause), "bottomleft").right + GAP // 2
