# What a recognizer takes each symbol for. Letters apply to plates only.
confusions:
  {"0": 6O, "1": 7E, "2": 8R, "3": "4", "4": "37", "5": "9", "6": "90", "7": "14", "8": "2", "9": "65",
   A: "8H", B: DP, C: "4S", D: BT, E: "1", F: S, G: JZ, H: A, J: G, K: A, L: M, M: N, N: M, P: B,
   Q: "9U", R: "2", S: FX, T: D, U: Q, V: W, W: V, X: S, Y: "1", Z: G}
# Where people pause in each kind of value. Each entry is equally likely.
pieces:
  phone: [[3, 7], [3, 7], [3, 7], [3, 7], [3, 7], [3, 7], [3, 6], [4, 7], [4, 8], [3], [7], [3, 6, 9], [3, 5, 7], []]
  id: [[6, 14], [6, 14], [6, 10, 14], [6, 10, 14], [6, 10, 14], [3, 6, 14], [3, 6, 10, 14], [3, 6, 10, 14], [4, 8, 12, 15], [4, 6, 10, 14], [6, 10]]
  plate: [[2], [2], [2], [2], [2], [4], [3], [2, 4], [2, 5], [], []]
