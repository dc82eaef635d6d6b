import { lazy } from '../lazy';

/** Common words of software and of everyday requests, in simplified Chinese. Model-written. */
const LEXICON = `
  get 获取 获得 取得; query 查询; search 搜索 检索 搜寻; find 查找 寻找; list 列出 列表 清单; show 显示 查看 展示;
  read 读取 阅读; write 写入 编写; create 创建 新建 建立; generate 生成; add 添加 新增 增加; insert 插入;
  delete 删除; remove 移除; clear 清空 清除; update 更新; edit 编辑 修改; replace 替换; set 设置; save 保存;
  send 发送; publish 发布; upload 上传; download 下载; import 导入; export 导出; open 打开; close 关闭;
  start 启动 开始; stop 停止; run 运行 执行; cancel 取消; copy 复制; move 移动; rename 重命名; merge 合并;
  split 拆分 分割; convert 转换; translate 翻译; parse 解析; extract 提取; analyze 分析; calculate 计算;
  check 检查; validate 验证 校验; compare 比较 对比; sort 排序; filter 筛选 过滤; recommend 推荐; plan 计划 规划;
  install 安装; deploy 部署; test 测试; login 登录; connect 连接; click 点击; play 播放; draw 绘制;
  compress 压缩; encrypt 加密; recognize 识别; monitor 监控; subscribe 订阅; summary 总结 摘要;
  file 文件; folder 文件夹; directory 目录; path 路径; document 文档; text 文本 文字; content 内容; title 标题;
  table 表格; chart 图表; image 图片 图像; photo 照片; screenshot 截图; video 视频; audio 音频; speech 语音;
  music 音乐; song 歌曲; slide 幻灯片; presentation 演示文稿; template 模板; format 格式; page 页面;
  web 网页 网络; website 网站; link 链接; browser 浏览器; data 数据; database 数据库; record 记录; field 字段;
  code 代码; repository 仓库; branch 分支; commit 提交; version 版本; project 项目; task 任务; component 组件;
  server 服务器; service 服务; system 系统; command 命令; process 进程; log 日志; error 错误; status 状态;
  configuration 配置; permission 权限; password 密码; user 用户; account 账户 账号; app 应用; device 设备;
  message 消息; email 邮件; notification 通知; comment 评论; contact 联系人; note 笔记; tag 标签; category 分类 类别;
  information 信息; detail 详情 详细; name 名称; keyword 关键词 关键字; result 结果; report 报告; statistics 统计;
  time 时间; date 日期; calendar 日历; schedule 日程; meeting 会议; today 今天 今日; tomorrow 明天; daily 每日;
  week 每周 星期; current 当前; latest 最新; history 历史; realtime 实时; random 随机; timezone 时区;
  weather 天气; forecast 预报 预测; temperature 温度 气温; map 地图; city 城市; address 地址; location 位置 地点;
  route 路线; distance 距离; nearby 附近 周边; coordinate 坐标 经纬度; train 火车 列车; station 车站; ticket 车票 门票;
  flight 航班; hotel 酒店; travel 旅行 旅游; restaurant 餐厅; food 美食 食物; recipe 菜谱 食谱; health 健康;
  news 新闻 资讯; article 文章; blog 博客; paper 论文; book 图书 书籍; movie 电影; game 游戏; sport 体育;
  trending 热门 热点 热搜 热榜; rank 排行 排名 榜单; topic 话题 主题; community 社区; question 问题; answer 回答;
  technology 科技 技术; science 科学; education 教育; culture 文化; entertainment 娱乐; politics 政治;
  business 商业; company 公司 企业; finance 金融 财经 财务; stock 股票; fund 基金; market 市场 行情; price 价格;
  currency 货币; trade 交易; investment 投资; payment 支付; order 订单; product 商品 产品; shopping 购物;
  discount 优惠 折扣; china 中国; chinese 中文; english 英文 英语; language 语言; model 模型`;

const LONGEST_ENTRY = 4;

const english = lazy(
  () =>
    new Map(
      LEXICON.split(';').flatMap((entry) => {
        const [meaning = '', ...words] = entry.trim().split(/\s+/);
        return words.map((word): [string, string] => [word, meaning]);
      }),
    ),
);

/** English for the known words in a run of Chinese, where the longest word wins. */
export function translateChinese(run: string): string[] {
  const meanings: string[] = [];
  for (let start = 0; start < run.length; start++) {
    for (let length = LONGEST_ENTRY; length > 1; length--) {
      const meaning = english().get(run.slice(start, start + length));
      if (meaning === undefined) continue;
      meanings.push(meaning);
      start += length - 1;
      break;
    }
  }
  return meanings;
}
