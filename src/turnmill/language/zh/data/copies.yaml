# For telling a second transcript of a call from another call. An entry is one token.

# Left out when dialogues are compared, as two transcripts of a call seldom agree on them. Saved
# baselines hold hashes that rest on these two lists: do not change them.
fillers: 嗯|呃|额|啊|哦|噢|喔|唉|哎|诶|欸|呀|呐|嘛|哈|那个|这个|那個|這個
numerals: 零|〇|一|幺|二|两|三|四|五|六|七|八|九|十|百|千|万

negations: 不|没|沒|别|別|未|无|無|勿|非|否|甭|莫|拒|免|禁
# They can stand in a number's place.
quantities: 几|幾|半|多|俩|仨|兩|萬|双|全|整|负|亿
# A name stands within three tokens of these.
naming: 叫|姓|名|先|女|士|师|总
# They add nothing by themselves, so that one more or less may be a slip.
function_words: 的|地|得|呢|吧|啦|呗|哟|嘞|咯

# One word of a line says something else than another, even if they sound alike.
alternatives: |
  上 下 中 早 晚 午 夜 晨 凌 傍
  今 明 后 後 昨 前 去 本 上 下 当 次 每 隔
  年 月 周 天 日 号 时 点 分 秒 季 旬 末 初 底
  元 块 角 毛 分 折
  东 南 西 北 中 左 右 内 外 里 前 后
  这 那 哪 此 该
  我 你 他 她 咱
  从 到 往 去 来 回 返 至 离
  开 关 停 启 断 闭 锁 解 冻 封 绑 买 卖 租 购 售 借 还 贷 存 取 收 发 付 寄 送 转 汇 充 扣 退 缴 交 赔 订 定 改 换 续 撤 销 删 留 补 办 签 查 修 装 拆 移 迁 挂 加 减 增 升 降 涨 跌
  进 出 入 接 打 拨
  主 副 正 反 新 旧 老 原 单 双 公 私
  大 小 高 低 多 少 长 短 快 慢 远 近 早 迟 贵 贱 强 弱 轻 重 冷 热 满 空
  好 坏 差 对 错 真 假 成 败 是 行
  男 女 父 母 爸 妈 儿 哥 姐 弟 妹
  红 橙 黄 绿 蓝 紫 黑 白 灰 金 银 粉
  已 将 会 在 刚 才 再 又 曾 待 正 要 想 能 可 应 需 须
  只 都 也 仅 就 还 各
  和 或 与 但 跟
  吗 了 过 么
