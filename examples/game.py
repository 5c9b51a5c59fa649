"""A small game that steers 100 NPCs with `ws.Crowd`. Press Space to shut or open the door, and click to call everyone.

Run it with `python examples/game.py`.
"""

import random

import numpy as np
import pygame

import wayscope as ws

WIDTH, HEIGHT, CELL, NPCS = 48, 30, 22, 100
FRAMES_A_TICK = 8
DOOR = [(24, y) for y in range(13, 17)]
FLOOR, WALL, SHUT_DOOR, NPC = (30, 34, 42), (96, 104, 120), (200, 120, 50), (110, 200, 250)


class Game:
    def __init__(self):
        costs = np.ones((HEIGHT, WIDTH))
        costs[2:, 24] = 0  # a wall, with a way round at the top
        for x, y in DOOR:
            costs[y, x] = 1
        self.dice = random.Random(1)
        self.places = [(x, y) for x in range(WIDTH) for y in range(HEIGHT) if x != 24]
        starts, goals = self.dice.sample(self.places, NPCS), self.dice.sample(self.places, NPCS)
        world = ws.Map.from_array(costs)
        ws.warm("pibt", world=world)  # so that no frame waits for the compiler
        self.crowd = ws.Crowd(world, zip(starts, goals, strict=True))
        self.last_cells = self.crowd.cells
        self.is_shut = self.is_called = False

    def handle(self, event):
        if event.type == pygame.KEYDOWN and event.key == pygame.K_SPACE:
            self.is_shut = not self.is_shut
            self.crowd.set_costs(dict.fromkeys(DOOR, 0 if self.is_shut else 1))
        elif event.type == pygame.MOUSEBUTTONDOWN:
            cell = event.pos[0] // CELL, event.pos[1] // CELL
            self.is_called = not self.is_called and cell in self.places
            for npc in range(NPCS):
                self.crowd.set_goal(npc, cell if self.is_called else self.dice.choice(self.places))

    def tick(self):
        if not self.is_called:
            for npc in np.flatnonzero(self.crowd.arrived):
                self.crowd.set_goal(npc, self.dice.choice(self.places))
        self.last_cells = self.crowd.cells
        self.crowd.step()

    def draw(self, screen, share):
        """`share` is how much of the tick has passed."""
        screen.fill(FLOOR)
        for y, x in np.argwhere(np.isinf(self.crowd.world.costs)).tolist():
            screen.fill(SHUT_DOOR if (x, y) in DOOR else WALL, (x * CELL, y * CELL, CELL, CELL))
        for point in self.last_cells + share * (self.crowd.cells - self.last_cells):
            pygame.draw.circle(screen, NPC, (point + 0.5) * CELL, 0.38 * CELL)


def main():
    game, clock, frame = Game(), pygame.time.Clock(), 0
    pygame.display.init()
    pygame.display.set_caption("Space shuts the door. Click to call everyone, and again to let them go")
    screen = pygame.display.set_mode((WIDTH * CELL, HEIGHT * CELL))
    while True:
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                return
            game.handle(event)
        if frame % FRAMES_A_TICK == 0:
            game.tick()
        game.draw(screen, (frame % FRAMES_A_TICK + 1) / FRAMES_A_TICK)
        pygame.display.flip()
        clock.tick(60)
        frame += 1


if __name__ == "__main__":
    main()
