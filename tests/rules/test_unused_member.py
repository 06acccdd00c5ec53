"""`unused-member`, and the exports and methods that are told apart by more than a name."""

import pytest

from support.annotated import GUARD, check, check_only, snapshot_of

COLOURS = """
from enum import Enum
class Colour(Enum):
    RED = 1
    TEAL = 2%s
print(Colour.RED)
%s
"""


def test_an_enum_member():
    check_only("unused-member", COLOURS % ("  # <- unused-member Colour.TEAL ?", ""))


@pytest.mark.parametrize(
    "use", ["print(list(Colour))", "Colour(int(input()))", "Colour[input()]", "print('teal')"]
)
def test_an_enum_that_is_used_whole_keeps_its_members(use):
    check_only("unused-member", COLOURS % ("", use))


def test_fields():
    check_only(
        "unused-member",
        """
        #- main.py
        from cart import Cart
        Cart().items.append(1)
        #- cart.py
        class Cart:
            def __init__(self):
                self.items = []
                self.coupon = None  # <- unused-member Cart.coupon
        #- main.ts
        class Timer {
          private started = 0;
          private stopped = 0;  // <- unused-member Timer.stopped
          stop() {
            this.stopped = 1;
            return this.started;
          }
        }
        console.log(new Timer().stop());
    """,
    )


def test_a_store():
    check_only(
        "unused-member",
        """
        #- package.json
        {"private": true, "dependencies": {"zustand": "5"}, "scripts": {"start": "node main.js"}}
        #- store.js
        import { create } from "zustand";
        export const useCart = create((set) => ({
          items: [],
          clear: () => set({ items: [] }),  // <- unused-member useCart.clear
        }));
        #- main.js
        import { useCart } from "./store.js";
        console.log(useCart((state) => state.items));
    """,
    )


def test_a_barrel_has_one_finding_and_the_type_of_an_export_has_none():
    check_only(
        "unused-export",
        """
        #- package.json
        {"private": true, "scripts": {"start": "tsx main.ts"}}
        #- main.ts
        import { area } from "./geometry";
        import { edge, side } from "./geometry/shapes";
        console.log(area, edge, side);
        #- geometry/index.ts
        export { area } from "./shapes";
        export { edge } from "./shapes";  // <- unused-export edge
        export { side } from "./shapes";
        #- geometry/shapes.ts
        export interface Square { size: number }
        export type Size = number;  // <- unused-export Size
        const unit: Size = 1;
        export const area = (square: Square) => square.size * unit;
        export const edge = 1;
        export const side = 2;
    """,
    )


def test_a_plain_receiver_tells_two_methods_apart():
    check("""
        class Order:
            def save(self): ...
        class Draft:
            def save(self): ...  # <- dead-code Draft.save ?
        def store(order: Order):
            order.save()
        print(store(Order()), Draft())
    """)


def test_a_type_may_use_all_the_members_of_an_enum():
    check_only(
        "unused-member",
        """
        #- package.json
        {"private": true, "scripts": {"start": "tsx main.ts"}}
        #- main.ts
        enum Size { Small = "s", Large = "l" }
        enum Side { Left = "l", Right = "r" }
        enum Tone {
          Dark = "d",
          Light = "l",  // <- unused-member Tone.Light ?
        }
        run(Size.Small as `${Size}`, Side.Left as keyof typeof Side, Tone.Dark as Tone);
        """,
    )


@pytest.mark.parametrize(("size", "shown"), [(7, True), (8, False)])
def test_the_members_of_a_large_enum_are_hidden(size, shown):
    members = "".join(f"    CODE_{n} = {n}\n" for n in range(size))
    code = f"from enum import Enum\nclass Code(Enum):\n{members}print(Code.CODE_0){GUARD}"
    findings = snapshot_of({"main.py": code}, ["unused-member"]).findings
    assert [found.shown for found in findings] == [shown] * (size - 1)
