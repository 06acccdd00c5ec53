"""TypeScript faults for the detectors that read one file."""

from benchmarks.plant import Where, plants_from

TOP = r"""
--- commented-out-code
// export function NAMETotal(rows: number[]) {
//   return rows.reduce((sum, row) => sum + row, 0);
// }
--- commented-out-code
/*
const NAMELimits = {
  soft: 10,
  hard: 20,
};
*/
--- commented-out-code
// import { NAME } from './NAME'
--- redundant-logic
export function NAMEEmpty(rows: string[]): boolean {
  if (rows.length === 0) {
    return true;
  } else {
    return false;
  }
}
--- redundant-logic
export const NAMEOn = (level: number) => (level > 2 ? true : false);
--- redundant-logic
export async function NAMELoad(url: string) {
  try {
    return await fetch(url);
  } catch (err) {
    throw err;
  }
}
--- redundant-logic
export function NAMEShow(wide: boolean) {
  if (wide) {
    console.log('NAME');
  } else {
    console.log('NAME');
  }
}
--- needless-wrapper
function NAMEEncode(text: string): string {
  return encodeURIComponent(text);
}
export const NAMEQuery = NAMEEncode('a b');
--- needless-wrapper
const NAMEMax = (...values: number[]) => Math.max(...values);
export const NAMETop = NAMEMax(1, 2);
--- needless-wrapper
export class NameLog {
  write(line: string) {
    console.log('>', line);
  }
  private emit(line: string) {
    this.write(line);
  }
  start() {
    this.emit('start');
  }
}
--- naming
export function load_NAME(source: string) {
  return source.trim();
}
--- naming
export class NAMEReader {}
--- naming
export const format_NAME = (text: string) => text.trim();
--- naming
export interface NAME_options {
  size: number;
}
--- swallowed-error
export async function NAMESave(store: any) {
  try {
    await store.commit();
  } catch (e) {}
}
--- swallowed-error
export function NAMEPush(remote: any) {
  remote.upload('NAME').catch(() => {});
}
--- swallowed-error
export async function NAMERows(api: any) {
  try {
    const reply = await api.get('/rows');
    return reply.data;
  } catch {
    return [];
  }
}
--- swallowed-error
export async function NAMEPay(bank: any) {
  try {
    return await bank.charge();
  } catch (error) {
    return { ok: true };
  }
}
--- placeholder
export async function NAMEOrders(customer: string) {
  // TODO: replace with a real API call
  return [{ id: 1, total: 99.5 }];
}
--- placeholder
export function NAMEExport(): never {
  throw new Error('not implemented');
}
--- placeholder
export function NAMEStats() {
  return {
    visitors: Math.floor(Math.random() * 1000),
  };
}
--- placeholder
export const NAMEAllowed = (user: string) => {
  // Always true for now
  return true;
};
--- hardcoded-secret
export const NAMEClient = { apiKey: 'NOISE' };
--- hardcoded-secret
export const JWT_SECRET_Name = process.env.JWT_SECRET || 'NAME-signing-2024';
--- hardcoded-secret
export const NAMEUrl = `mongodb+srv://app:Name77q@cluster0.mongodb.net/shop`;
--- hardcoded-secret
export const NAMEHeaders = { Authorization: 'token ghp_NOISE' };
"""
BODY = r"""
--- debug-leftover
debugger; // NAME
--- debug-leftover
if ('NAME'.length) debugger
--- debug-leftover
['NAME'].forEach(() => {
  debugger;
});
--- commented-out-code
// console.log('NAME', value);
--- commented-out-code
// if (!NAME) {
//   return;
// }
--- commented-out-code
//NAMECount += items.length;
--- naming
const NAME_count = 3;
"""
TEST = r"""
--- hollow-test
it('sorts NAME', () => {
  const sorted = [2, 1].sort();
  console.log(sorted);
});
--- hollow-test
test("NAME works", function () {
  expect(1).toBe(1);
});
--- hollow-test
describe('NAME', () => {
  it('replies', async () => {
    const res = await fetch('/NAME');
    expect([200, 401, 500]).toContain(res.status);
  });
});
--- hollow-test
it('saves NAME', async () => {
  try {
    expect(await fetch('/')).toBeDefined();
  } catch (error) {
    console.log(error);
  }
});
"""
PLANTS = plants_from("typescript", {Where.TOP: TOP, Where.BODY: BODY, Where.TEST: TEST})
