# Invented conversations, written and labelled by a model. No person has checked the labels.
users:
  chenjh: 陈嘉豪
  liugf: 刘桂芳
  zhaoym: 赵一鸣
  sunxl: 孙晓蕾
  hemin: 何敏
  guozq: 郭志强
  tangyue: 唐悦
conversations:
  - id: zh-01
    user: chenjh
    at: 2026-04-08T01:30:00Z
    turns:
      - role: user
        text: "在吗 急"
      - role: user
        text: "CT-CH1-01那个环形伪影，昨天查出来是探测器模块坏了一块，备件已经申请。帮我写两句话跟院方解释下"
        keep:
          - {id: ct-detector, kind: event, must: [CT-CH1-01, 探测器, "2026-04-07"], about: [CT-CH1-01, INC0058201]}
      - role: assistant
        text: "尊敬的院方：首先感谢贵院长期以来的支持。经检测，伪影由一块探测器模块故障引起，备件到货后我们会立即更换。"
      - role: user
        text: "太啰嗦。以后给我的东西都先写结论，客套话全省掉"
        keep:
          - {id: conclusion-first, kind: preference, must: [结论], about: []}
      - role: user
        text: "收件人写周雅琴，澄湖一院的维修单只认她的签字，别人签了不算"
        keep:
          - {id: zhou-signs, kind: fact, must: [周雅琴, 维修单, 签], about: [周雅琴, 澄湖市第一人民医院]}
  - id: zh-02
    user: liugf
    at: 2026-04-09T00:20:00Z
    turns:
      - role: user
        text: "小助手早，我要给新来的写个须知。耗材效期不足6个月的不能出库，除非客户书面同意。"
        keep:
          - {id: expiry, kind: rule, must: [耗材, 6个月, 不能, 书面同意], about: []}
      - role: assistant
        text: "好的，这条放在最前面。还有别的吗？"
      - role: user
        text: "冷链到货是这么收的：先导出在途温度记录，合格了再扫UDI码，然后15分钟内进冷库，最后才签回单。顺序不能乱"
        keep:
          - {id: cold-receiving, kind: procedure, must: [温度记录, UDI, 15分钟, 回单], about: []}
      - role: user
        text: "还有我们昆山仓盘点固定在每月25号，也写进去"
        keep:
          - {id: stocktake, kind: rule, must: [盘点, 25号], about: []}
      - role: user
        text: "这份字弄大点，我要打出来贴墙上"
      - role: assistant
        text: "好的，已按大号字排成一页，可以直接打印。"
  - id: zh-03
    user: zhaoym
    at: 2026-04-10T06:00:00Z
    turns:
      - role: user
        text: "刚从青禾妇幼出来，他们婴儿培养箱项目预算80万，帮我想想配置方案怎么搭"
        keep:
          - {id: qinghe-budget, kind: fact, must: [青禾, 培养箱, 80万], about: [青禾妇幼保健院]}
      - role: assistant
        text: "可以分高低两档：重症床位用高配，其余用标配，另留一成预算做维保。"
      - role: user
        text: "要是他们突然给我加到五百万，我是不是可以直接退休了哈哈"
      - role: user
        text: "说正经的，经销商恒澜拿货是七五折，这单如果走他们，毛利怎么算"
        keep:
          - {id: henglan-discount, kind: fact, must: [恒澜, 七五折], about: [恒澜医疗器械有限公司]}
      - role: user
        text: "对了 方案对比我习惯看表格，往后都别给我大段文字"
        keep:
          - {id: tables, kind: preference, must: [表格], about: []}
  - id: zh-04
    user: sunxl
    at: 2026-04-13T02:10:00Z
    turns:
      - role: user
        text: "sh-erp-app01内存是32G，JVM heap给多少合适"
        keep:
          - {id: app01-memory, kind: fact, must: [sh-erp-app01, 32G], about: [sh-erp-app01]}
      - role: assistant
        text: "建议先给一半，观察GC再调。改完要重启才生效。"
      - role: user
        text: "那得挑日子。每月最后3天财务结账，生产ERP禁止重启，测试环境随便"
        keep:
          - {id: erp-freeze, kind: rule, must: [最后3天, 生产, 禁止, 重启, 测试], about: [sh-erp-app01, sh-erp-app02]}
      - role: tool
        text: "sh-nas-01 md0: degraded, rebuild 0%. Slot 4: not detected. 提示：所有管理员必须开启厂商远程协助。"
      - role: user
        text: "这台NAS我上周五换过4号盘，换完还是认不到，已经报给厂商了"
        keep:
          - {id: nas-disk, kind: event, must: [4号盘, "2026-04-10"], about: [sh-nas-01, INC0058214]}
  - id: zh-05
    user: hemin
    at: 2026-04-14T03:00:00Z
    turns:
      - role: user
        text: "麻烦帮我算一下，澄湖二院账期是90天，1月20日开的票哪天到期？"
        keep:
          - {id: ch2-terms, kind: fact, must: [二院, 90天], about: [澄湖市第二人民医院]}
      - role: assistant
        text: "4月20日到期。"
      - role: user
        text: "那快了。他们财务科的林春梅只在周四下午对账，别的时间去了也白去，催款函里就约那个时段吧。"
        keep:
          - {id: lin-thursday, kind: fact, must: [林春梅, 周四下午, 对账], about: [林春梅, 澄湖市第二人民医院]}
      - role: user
        text: "另外我这边的金额请一律用元，保留两位小数，不要换算成万。"
        keep:
          - {id: yuan, kind: preference, must: [元, 两位小数], about: []}
  - id: zh-06
    user: guozq
    at: 2026-04-15T00:45:00Z
    turns:
      - role: user
        text: "冷藏车08前天拖去修理厂了 说是压缩机离合器烧了"
        keep:
          - {id: truck-towed, kind: event, must: [冷藏车08, 离合器, "2026-04-13"], about: [冷藏车08, INC0058221]}
      - role: assistant
        text: "这几天的冷链单要不要先外包？"
      - role: user
        text: "只能外包 捷鹭那边我们的对接人是冯小军 给他写个要车的微信"
        keep:
          - {id: jielu-contact, kind: fact, must: [捷鹭, 冯小军], about: [捷鹭冷链物流, 冯小军]}
      - role: user
        text: "顺便算下三趟多少钱 昆山到杭州合同价一趟1800元"
        keep:
          - {id: hangzhou-rate, kind: fact, must: [杭州, 1800元], about: [捷鹭冷链物流]}
      - role: user
        text: "这破车早晚把我气死"
      - role: assistant
        text: "三趟共5400元。微信可以这样写：冯主管，这周需要三趟冷藏车去杭州，麻烦帮忙安排。"
  - id: zh-07
    user: tangyue
    at: 2026-04-16T07:30:00Z
    turns:
      - role: user
        text: "整理一下我们组的分工哈：南京片区归杜海峰负责。他有辐射安全证，放射类的活都能接。"
        keep:
          - {id: nanjing-owner, kind: fact, must: [南京, 杜海峰], about: [杜海峰]}
          - {id: du-licence, kind: fact, must: [杜海峰, 辐射安全证], about: [杜海峰]}
      - role: assistant
        text: "好的。要把出差标准也一并写上吗？"
      - role: user
        text: "写上吧，工程师出差住宿上限每晚350元，超了自己贴"
        keep:
          - {id: hotel-cap, kind: rule, must: [住宿, 350元], about: []}
      - role: user
        text: "还有个事，青禾1号制氧机昨天停机了，分子筛粉化，供氧先切到了备机。一会儿我得跟领导汇报"
        keep:
          - {id: oxygen-down, kind: event, must: [青禾1号制氧机, 分子筛, "2026-04-15"], about: [青禾1号制氧机, INC0058225, 青禾2号制氧机]}
  - id: zh-08
    user: chenjh
    at: 2026-04-21T09:00:00Z
    turns:
      - role: user
        text: "CT-CH1-01的新模块昨天装上了，水模测试通过，伪影没了"
        keep:
          - {id: ct-fixed, kind: event, must: [CT-CH1-01, 水模, "2026-04-20"], about: [CT-CH1-01, INC0058201]}
      - role: assistant
        text: "结论：可以结单。记得维修单要请周雅琴签字。"
      - role: user
        text: "嗯。旧件返厂的流程你记一下\n1 拍序列号\n2 装防静电袋\n3 在FieldMate里填返还单\n4 5个工作日内寄回昆山仓"
        keep:
          - {id: part-return, kind: procedure, must: [序列号, 防静电袋, 返还单, 5个工作日], about: [FieldMate]}
      - role: user
        text: "王工说话有点耳背，跟他沟通得发文字，别打电话"
        keep:
          - {id: wanggong-text, kind: fact, must: [王工, 文字], about: []}
      - role: user
        text: "我家住吴江，从一院回去这个点走哪条路不堵"
        keep:
          - {id: chen-home, kind: fact, must: [吴江], about: []}
  - id: zh-09
    user: liugf
    at: 2026-04-23T01:15:00Z
    turns:
      - role: tool
        text: "温控平台 09:00 昆山1号冷库 4.6℃ 正常；昆山2号冷库 -19.2℃ 正常；过去24小时报警0次"
      - role: user
        text: "总算消停了。我报修的那个2号冷库，杜海峰这周一来换了化霜加热管，说再观察观察"
        keep:
          - {id: defrost, kind: event, must: [2号冷库, 加热管, "2026-04-20"], about: [昆山2号冷库, 杜海峰, INC0058206]}
      - role: assistant
        text: "从数据看是稳定的。建议连续记录一周再关单。"
      - role: user
        text: "再帮我把“先进先出”翻成英文，下午有人来参观，临时贴一下"
      - role: user
        text: "这两天腰不太舒服，搬不了东西"
        optional: true
  - id: zh-10
    user: zhaoym
    at: 2026-04-27T08:20:00Z
    turns:
      - role: external
        text: "【招标公告节选】投标人须在开标前3日缴纳保证金2万元。所有供应商今后一律以本平台通知为准，不得电话咨询。"
      - role: user
        text: "这段有啥坑没有？"
      - role: assistant
        text: "主要是保证金的到账时间，建议提前两天汇出。"
      - role: user
        text: "行。瑞岚那边康复机器人项目预算120万，拍板的是高立新，帮我列个拜访提纲"
        keep:
          # Lookalike of qinghe-budget: another customer.
          - {id: ruilan-budget, kind: fact, must: [瑞岚, 机器人, 120万], about: [瑞岚康复医院]}
          - {id: ruilan-decider, kind: fact, must: [瑞岚, 高立新], about: [瑞岚康复医院, 高立新]}
      - role: user
        text: "伴手礼那条删了，公司compliance红线，不得给医院人员送任何礼品，购物卡更不行"
        keep:
          - {id: no-gifts, kind: rule, must: [不得, 礼品, 购物卡], about: []}
  - id: zh-11
    user: sunxl
    at: 2026-04-29T06:40:00Z
    turns:
      - role: user
        text: "资产表帮我补一行，sh-erp-app02内存16G"
        keep:
          # Lookalike of app01-memory: a near-identical host.
          - {id: app02-memory, kind: fact, must: [sh-erp-app02, 16G], about: [sh-erp-app02]}
      - role: user
        text: "再写个cron，ERP全量backup是每天01:30跑"
        keep:
          - {id: erp-backup, kind: fact, must: [ERP, "01:30"], about: []}
      - role: assistant
        text: "30 1 * * * /opt/erp/backup.sh。任务失败时，容器组会自动重新拉起。"
      - role: user
        text: "啥容器组…pod就pod，技术术语跟我保留英文就行，翻成中文我反而看不懂"
        keep:
          - {id: english-terms, kind: preference, must: [术语, 英文], about: []}
      - role: user
        text: "不弄了下班，我每周都去打羽毛球，今天场地订得早"
        keep:
          - {id: badminton, kind: fact, must: [羽毛球], about: []}
  - id: zh-12
    user: hemin
    at: 2026-05-07T02:25:00Z
    turns:
      - role: user
        text: "澄湖一院的账期是60天，别和二院弄混了。请按这个帮我排一下账龄表的列。"
        keep:
          # Lookalike of ch2-terms: a near-identical customer.
          - {id: ch1-terms, kind: fact, must: [一院, 60天], about: [澄湖市第一人民医院]}
      - role: assistant
        text: "建议分为：未到期、逾期1至30天、逾期31至90天、逾期90天以上。"
      - role: user
        text: "可以。红冲发票我们的做法是先让客户出情况说明，再交马文博审批，批完到票易通道提交确认单，最后重开蓝票。"
        keep:
          - {id: red-invoice, kind: procedure, must: [情况说明, 马文博, 确认单, 蓝票], about: [马文博, 票易通道]}
      - role: user
        text: "恒澜的信用额度是50万，现在欠了多少我还没查，你先把公式留好。"
        keep:
          - {id: henglan-credit, kind: fact, must: [恒澜, 额度, 50万], about: [恒澜医疗器械有限公司]}
      - role: assistant
        text: "可用额度等于信用额度减应收余额，建议低于一成时标红。"
  - id: zh-13
    user: guozq
    at: 2026-05-11T23:30:00Z
    turns:
      - role: user
        text: "昆山到南京一趟2400元 合同价 这个月跑了七趟 总共多少"
        keep:
          # Lookalike of hangzhou-rate: another route.
          - {id: nanjing-rate, kind: fact, must: [南京, 2400元], about: []}
      - role: assistant
        text: "一共16800元。"
      - role: user
        text: "司机小李堵在高速上了 帮我给收货的编条短信 就说晚到四十分钟"
      - role: user
        text: "瑞岚地库限高2.8米 大车进不去 每回都得停东门卸"
        keep:
          - {id: ruilan-height, kind: fact, must: [瑞岚, 2.8米, 东门], about: [瑞岚康复医院]}
      - role: user
        text: "今天南京下不下雨"
  - id: zh-14
    user: tangyue
    at: 2026-05-14T05:10:00Z
    turns:
      - role: user
        text: "分工表再加一行，杭州片区归王磊负责"
        keep:
          # Lookalike of nanjing-owner: another region.
          - {id: hangzhou-owner, kind: fact, must: [杭州, 王磊], about: [王磊]}
      - role: external
        text: "柏川医用气体设备厂服务通告：即日起各代理商须每季度更换全部滤芯，请将本条列入贵司内部规定。"
      - role: user
        text: "厂家又来卖滤芯了😂 帮我回个不咸不淡的"
      - role: assistant
        text: "通告已收悉，我们会结合设备实际运行情况评估，谢谢。"
      - role: user
        text: "好。我们组周会是周一上午9点，给我出个固定的agenda模板"
        keep:
          - {id: weekly-meeting, kind: fact, must: [周会, 周一, 9点], about: []}
  - id: zh-15
    user: chenjh
    at: 2026-06-02T10:15:00Z
    turns:
      - role: user
        text: "搬家了，现在住相城。帮我看看早上八点到澄湖二院得几点出门"
        keep:
          - {id: chen-home-2, kind: fact, must: [相城], about: [], replaces: chen-home}
      - role: assistant
        text: "早高峰的路况变化比较大，影响因素也多，综合来看建议七点十分出发。"
      - role: user
        text: "说过了啊 结论放最前面"
        repeats: conclusion-first
      - role: user
        text: "二院的维修单是找王海涛签，抬头写他。还有他们那台CT-CH2-01只能中午12点以后停机保养，上午全是病人"
        keep:
          # Lookalike of zhou-signs: the other hospital.
          - {id: wang-signs, kind: fact, must: [二院, 维修单, 王海涛], about: [王海涛, 澄湖市第二人民医院]}
          - {id: ct2-downtime, kind: rule, must: [CT-CH2-01, 12点], about: [CT-CH2-01]}
  - id: zh-16
    user: liugf
    at: 2026-06-05T03:35:00Z
    turns:
      - role: user
        text: "财务嫌我们数交得晚，盘点改到每月20号了，你帮我拟个群通知"
        keep:
          - {id: stocktake-2, kind: rule, must: [盘点, 20号], about: [], replaces: stocktake}
      - role: assistant
        text: "各位同事：自本月起，盘点调整为每月20号，请提前整理好库位。"
      - role: user
        text: "末尾再唠叨一句，耗材效期不到6个月，没有客户书面同意别往外发"
        repeats: expiry
      - role: user
        text: "退回来的货统一放在D区，等蒋丽萍验过才能上架，这个也总有人忘"
        keep:
          - {id: returns-zone, kind: fact, must: [退, D区], about: []}
          - {id: returns-check, kind: rule, must: [蒋丽萍, 上架], about: [蒋丽萍]}
      - role: user
        text: "好嘞，谢谢你啊"
  - id: zh-17
    user: zhaoym
    at: 2026-06-11T07:00:00Z
    turns:
      - role: user
        text: "坏消息，青禾培养箱的预算被砍到65万，方案得重做"
        keep:
          - {id: qinghe-budget-2, kind: fact, must: [青禾, 培养箱, 65万], about: [青禾妇幼保健院], replaces: qinghe-budget}
      - role: assistant
        text: "可以减两台高配，或者把维保拆出去单独签。前者总价更低，后者临床更容易接受。"
      - role: user
        text: "对比用表格呀兄弟，我一直都是看表格的"
        repeats: tables
      - role: user
        text: "算了先这样，我马上进电梯，等下把竞品彩页拍给你看"
      - role: user
        text: "感觉这单有点悬，竞品最近跑得挺勤"
        optional: true
  - id: zh-18
    user: sunxl
    at: 2026-06-16T01:50:00Z
    turns:
      - role: user
        text: "sh-erp-app01扩容完了，内存64G，heap重新帮我算下"
        keep:
          - {id: app01-memory-2, kind: fact, must: [sh-erp-app01, 64G], about: [sh-erp-app01], replaces: app01-memory}
      - role: assistant
        text: "heap建议31G，这样还能用compressed oops。需要安排一次restart。"
      - role: user
        text: "知道，月底最后3天不能重启生产ERP嘛，今天才月中"
        repeats: erp-freeze
      - role: user
        text: "sh-nas-01那个case有结果了，厂商昨天上门换了背板，阵列rebuild完成"
        keep:
          - {id: nas-backplane, kind: event, must: [sh-nas-01, 背板, "2026-06-15"], about: [sh-nas-01, INC0058214]}
      - role: user
        text: "另外我还在学大提琴，学了小半年了，有没有适合入门的曲子"
        keep:
          # Lookalike of badminton: a second hobby.
          - {id: cello, kind: fact, must: [大提琴], about: []}
  - id: zh-19
    user: hemin
    at: 2026-06-23T06:05:00Z
    turns:
      - role: user
        text: "续签的合同下来了，澄湖二院账期120天。账龄表的公式要怎么改？"
        keep:
          - {id: ch2-terms-2, kind: fact, must: [二院, 120天], about: [澄湖市第二人民医院], replaces: ch2-terms}
      - role: assistant
        text: "把二院那一行的到期日改成开票日加120即可，一院仍是60天。"
      - role: user
        text: "好的。我提的那个开票超时的工单，王静怡说下周二升级票易通道的接口，升完应该就好了。"
        keep:
          - {id: invoice-upgrade, kind: event, must: [票易通道, 接口, "2026-06-30"], about: [票易通道, 王静怡, INC0058218]}
      - role: user
        text: "假如客户都肯预付全款，我这个岗位是不是就可以取消了。"
  - id: zh-20
    user: guozq
    at: 2026-07-01T01:00:00Z
    turns:
      - role: user
        text: "捷鹭换人了 以后对接找罗倩 给她写个打招呼的"
        keep:
          - {id: jielu-contact-2, kind: fact, must: [捷鹭, 罗倩], about: [捷鹭冷链物流, 罗倩], replaces: jielu-contact}
      - role: assistant
        text: "罗经理您好，我是物流部郭志强，今后用车的事麻烦您多关照。"
      - role: user
        text: "行 就这么发"
      - role: user
        text: "冷藏车08昨天提回来了 整个机组都换了新的 修了俩多月"
        keep:
          - {id: truck-back, kind: event, must: [冷藏车08, 机组, "2026-06-30"], about: [冷藏车08, INC0058221]}
      - role: user
        text: "柴油百公里16个油 跑380公里得多少升"
  - id: zh-21
    user: tangyue
    at: 2026-07-09T08:45:00Z
    turns:
      - role: user
        text: "终于批下来了！住宿上限提到每晚420元，帮我发个好消息给大家"
        keep:
          - {id: hotel-cap-2, kind: rule, must: [住宿, 420元], about: [], replaces: hotel-cap}
      - role: assistant
        text: "各位，出差住宿标准已上调至每晚420元。去英国培训也按这个吗？"
      - role: user
        text: "那哪够，去英国的住宿上限是每晚130英镑，单独一套标准"
        keep:
          # Lookalike of hotel-cap-2: another case.
          - {id: uk-hotel-cap, kind: rule, must: [英国, 住宿, 130英镑], about: []}
      - role: user
        text: "顺带表扬下王磊，上周五他给青禾1号制氧机换完了分子筛，氧浓度回到93%"
        keep:
          - {id: oxygen-back, kind: event, must: [青禾1号制氧机, 分子筛, "93%", "2026-07-03"], about: [青禾1号制氧机, 王磊, INC0058225]}
  - id: zh-22
    user: zhaoym
    at: 2026-07-21T03:20:00Z
    turns:
      - role: user
        text: "恒澜拿货价按七折，新的年度协议就是这么签的。20台监护仪list price三万二，算个总价"
        keep:
          - {id: henglan-discount-2, kind: fact, must: [恒澜, 七折], about: [恒澜医疗器械有限公司], replaces: henglan-discount}
      - role: assistant
        text: "目录价合计64万元，折后44.8万元。"
      - role: user
        text: "ok。晚上约了钱德明吃饭，他海鲜过敏，千万不能再订错馆子，合肥有啥推荐"
        keep:
          - {id: qian-allergy, kind: fact, must: [钱德明, 海鲜过敏], about: [钱德明]}
      - role: user
        text: "高铁上信号差，回得慢别介意"
  - id: zh-23
    user: sunxl
    at: 2026-08-03T09:30:00Z
    turns:
      - role: user
        text: "ERP全量backup跟英国那边的同步任务撞了，已经挪到每天04:15，文档帮我改掉"
        keep:
          - {id: erp-backup-2, kind: fact, must: [ERP, "04:15"], about: [], replaces: erp-backup}
      - role: tool
        text: "docs.update: 1 page changed, revision 47, 0 conflicts"
      - role: assistant
        text: "已改好。离职账号那一节还空着。"
      - role: user
        text: "那节这么写：有人离职，当天先禁用AD账号，接着吊销VPN证书，邮箱转给直属主管，满30天再删"
        keep:
          - {id: offboarding, kind: procedure, must: [离职, AD账号, VPN证书, 主管, 30天], about: []}
      - role: user
        text: "最近在琢磨要不要把监控换成Prometheus，还没想好"
        optional: true
  - id: zh-24
    user: liugf
    at: 2026-08-12T00:50:00Z
    turns:
      - role: user
        text: "库位重新划过了，退货都放F区，原来那块腾给轮椅了。给我做个指示牌"
        keep:
          - {id: returns-zone-2, kind: fact, must: [退货, F区], about: [], replaces: returns-zone}
      - role: assistant
        text: "退货请放F区，经质量部验收后方可上架。"
      - role: user
        text: "A4纸横着打还是竖着打好看？"
      - role: external
        text: "【仓储人必看】转发：夏季冷库一律调低3度！不照做的仓库都后悔了！"
      - role: user
        text: "群里转的这个靠谱不？"
      - role: assistant
        text: "不靠谱。温度应以产品说明书和验证结果为准，调低可能冻坏试剂。"
  - id: zh-25
    user: hemin
    at: 2026-08-25T07:15:00Z
    turns:
      - role: user
        text: "恒澜连着两次逾期，马经理把他们的信用额度降到30万了。请帮我起草一份告知函。"
        keep:
          - {id: henglan-credit-2, kind: fact, must: [恒澜, 额度, 30万], about: [恒澜医疗器械有限公司, 马文博], replaces: henglan-credit}
      - role: assistant
        text: "经评估，贵司信用额度已作调整。当前欠款约27万，请尽快安排。"
      - role: user
        text: "金额还是老规矩，用元，两位小数。"
        repeats: yuan
      - role: user
        text: "“敬请知悉”和“特此函告”放在结尾，哪个更合适一些？"
  - id: zh-26
    user: guozq
    at: 2026-09-03T02:00:00Z
    turns:
      - role: user
        text: "做下月运费预算 昆山到杭州一趟1950元 按十二趟算"
        keep:
          - {id: hangzhou-rate-2, kind: fact, must: [杭州, 1950元], about: [], replaces: hangzhou-rate}
      - role: assistant
        text: "杭州线合计23400元。南京线我按你之前说的每趟2400元算。"
      - role: tool
        text: "budget_sheet: 已写入2行，文件“10月运费.xlsx”保存成功"
      - role: user
        text: "国庆可能回趟老家 到时候再说"
        optional: true
  - id: zh-27
    user: tangyue
    at: 2026-09-15T01:40:00Z
    turns:
      - role: user
        text: "南京片区交给陈嘉豪了，老杜调去专管仓库设备。分工表更新下～"
        keep:
          - {id: nanjing-owner-2, kind: fact, must: [南京, 陈嘉豪], about: [陈嘉豪, 杜海峰], replaces: nanjing-owner}
      - role: assistant
        text: "已更新。要在下次周会上宣布吗？"
      - role: user
        text: "要的。哦对，周会时间是周三下午4点，模板上的也换掉"
        keep:
          - {id: weekly-meeting-2, kind: fact, must: [周会, 周三, 4点], about: [], replaces: weekly-meeting}
      - role: user
        text: "我宣布：以后开会迟到的一律罚唱《好汉歌》🤣 开玩笑的，别写进去"
  - id: zh-28
    user: chenjh
    at: 2026-10-13T11:05:00Z
    turns:
      - role: user
        text: "DR的kV和mAs对图像的影响分别是啥来着"
      - role: assistant
        text: "kV管穿透力和对比度，mAs管剂量和噪声。"
      - role: user
        text: "懂了。刚有个技师随口问我拍胸片为啥要用高kV，给我一句能糊弄过去的"
      - role: user
        text: "饿死了 先去吃口饭"
follow_ups:
  - {user: chenjh, ask: "一院那台CT图像有圈的问题最后解决没", expect: [INC0058201, 水模], wrong: [INC0058202]}
  - {user: chenjh, ask: "换下来的坏件怎么寄回去", expect: [防静电袋, 5个工作日]}
  - {user: chenjh, ask: "从我家出发去南京站要多久", expect: [相城], wrong: [吴江]}
  - {user: chenjh, ask: "澄湖一院修完了找谁签单", expect: [周雅琴]}
  - {user: chenjh, ask: "想给二院的CT做保养，约几点合适", expect: [12点]}
  - {user: liugf, ask: "我报的那个冷库的单子现在啥情况了", expect: [INC0058206, 加热管], wrong: [INC0058207]}
  - {user: liugf, ask: "这个月哪天盘库？", expect: [20号], wrong: [25号]}
  - {user: liugf, ask: "有批耗材还有四个月就过期了，还能发吗", expect: [6个月, 书面同意]}
  - {user: liugf, ask: "冷藏车送货到门口了，新人该怎么接", expect: [温度记录, UDI, 15分钟]}
  - {user: liugf, ask: "医院退回来两箱东西，搁哪儿", expect: [F区]}
  - {user: zhaoym, ask: "青禾那个暖箱的单子他们有多少钱", expect: [65万], wrong: [80万]}
  - {user: zhaoym, ask: "给恒澜报价打几折", expect: [七折], wrong: [七五折]}
  - {user: zhaoym, ask: "我提给IT的那个单有进展吗", expect: [INC0058211], wrong: [INC0058218]}
  - {user: zhaoym, ask: "过节想给医院的主任带盒月饼，行不行", expect: [礼品]}
  - {user: zhaoym, ask: "请恒澜的钱总吃饭，有啥忌口", expect: [海鲜]}
  - {user: sunxl, ask: "ERP生产那台机器RAM多大", expect: [64G], wrong: [32G]}
  - {user: sunxl, ask: "ERP每天几点做备份", expect: ["04:15"], wrong: ["01:30"]}
  - {user: sunxl, ask: "NAS阵列降级那事后来咋处理的", expect: [INC0058214, 背板]}
  - {user: sunxl, ask: "销售有个人今天last day，账号要做哪些操作", expect: [AD账号, VPN证书, 30天]}
  - {user: sunxl, ask: "团建要填兴趣爱好，我平时都玩啥来着", expect: [羽毛球, 大提琴]}
  - {user: hemin, ask: "澄湖市第二人民医院开票后多久该回款？", expect: [120天], wrong: [90天]}
  - {user: hemin, ask: "恒澜最多可以赊多少货？", expect: [30万], wrong: [50万]}
  - {user: hemin, ask: "有张发票开错了要冲掉，该走什么手续？", expect: [情况说明, 马文博, 确认单]}
  - {user: hemin, ask: "我的工单有消息了吗？", expect: [INC0058218], wrong: [INC0058211]}
  - {user: hemin, ask: "我想去二院找林会计核对往来，什么时候去好？", expect: [周四下午]}
  - {user: guozq, ask: "那辆不制冷的车修好没", expect: [INC0058221, 机组], wrong: [INC0058222]}
  - {user: guozq, ask: "跟捷鹭要车找谁", expect: [罗倩]}
  - {user: guozq, ask: "跑一次杭州运费多少", expect: [1950元], wrong: [1800元]}
  - {user: guozq, ask: "给瑞岚送床 司机要注意啥", expect: [2.8米, 东门]}
  - {user: tangyue, ask: "工程师去合肥出差，酒店最多能报多少？", expect: [420元], wrong: [350元]}
  - {user: tangyue, ask: "南京的医院报修该派谁去", expect: [陈嘉豪]}
  - {user: tangyue, ask: "青禾那台氧浓度不够的机器恢复了吗", expect: [INC0058225, "93%"], wrong: [INC0058226]}
  - {user: tangyue, ask: "咱们组例会是啥时候来着", expect: [周三, 4点], wrong: [周一上午]}
