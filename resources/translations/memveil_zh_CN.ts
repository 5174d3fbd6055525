<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN" sourcelanguage="en">
<context>
    <name></name>
    <message>
        <source>Copied. It leaves the clipboard in {seconds:g} seconds.</source>
        <translation>已复制，{seconds:g} 秒后将从剪贴板清除。</translation>
    </message>
    <message>
        <source>Not in the vault, so left as written: {placeholders}</source>
        <translation>保险库中没有以下占位符，已保持原样：{placeholders}</translation>
    </message>
    <message>
        <source>Not masked in this chat, so left as written: {placeholders}</source>
        <translation>未在本次对话中脱敏，保持原样：{placeholders}</translation>
    </message>
    <message>
        <source>Kept out of a link, which would send the value on: {placeholders}</source>
        <translation>链接会把真实值发送出去，因此未还原：{placeholders}</translation>
    </message>
    <message>
        <source>Preferences</source>
        <translation>个人偏好</translation>
    </message>
    <message>
        <source>Identifying</source>
        <translation>身份信息</translation>
    </message>
    <message>
        <source>Sensitive</source>
        <translation>敏感信息</translation>
    </message>
    <message>
        <source>Secrets</source>
        <translation>机密信息</translation>
    </message>
    <message>
        <source>Preference</source>
        <translation>偏好</translation>
    </message>
    <message>
        <source>Name</source>
        <translation>姓名</translation>
    </message>
    <message>
        <source>Relationship</source>
        <translation>亲友关系</translation>
    </message>
    <message>
        <source>Phone</source>
        <translation>电话</translation>
    </message>
    <message>
        <source>Email</source>
        <translation>邮箱</translation>
    </message>
    <message>
        <source>Address</source>
        <translation>地址</translation>
    </message>
    <message>
        <source>{host} will see the whole address.</source>
        <translation>{host} 会看到完整的地址。</translation>
    </message>
    <message>
        <source>Your mail program</source>
        <translation>你的邮件程序</translation>
    </message>
    <message>
        <source>Open this link?</source>
        <translation>打开此链接？</translation>
    </message>
    <message>
        <source>MemVeil opens only web and mail addresses.</source>
        <translation>MemVeil 只打开网页和邮件地址。</translation>
    </message>
    <message>
        <source>Copy this link?</source>
        <translation>复制此链接？</translation>
    </message>
    <message>
        <source>Account name</source>
        <translation>账号</translation>
    </message>
    <message>
        <source>Network or device</source>
        <translation>网络或设备</translation>
    </message>
    <message>
        <source>Work or school</source>
        <translation>单位或学校</translation>
    </message>
    <message>
        <source>ID number</source>
        <translation>证件号码</translation>
    </message>
    <message>
        <source>Bank or card</source>
        <translation>银行账户</translation>
    </message>
    <message>
        <source>Transaction</source>
        <translation>交易</translation>
    </message>
    <message>
        <source>Assets or income</source>
        <translation>资产或收入</translation>
    </message>
    <message>
        <source>Health</source>
        <translation>健康</translation>
    </message>
    <message>
        <source>Strict</source>
        <translation>严格</translation>
    </message>
    <message>
        <source>Everyday</source>
        <translation>日常</translation>
    </message>
    <message>
        <source>Money</source>
        <translation>财务</translation>
    </message>
    <message>
        <source>Code</source>
        <translation>代码</translation>
    </message>
    <message>
        <source>This window</source>
        <translation>本窗口</translation>
    </message>
    <message>
        <source>Command line</source>
        <translation>命令行</translation>
    </message>
    <message>
        <source>Python library</source>
        <translation>Python 库</translation>
    </message>
    <message>
        <source>Memory wrapper</source>
        <translation>记忆系统封装</translation>
    </message>
    <message>
        <source>Age, birth or sex</source>
        <translation>年龄、生日或性别</translation>
    </message>
    <message>
        <source>Location</source>
        <translation>位置</translation>
    </message>
    <message>
        <source>Travel plans</source>
        <translation>行程</translation>
    </message>
    <message>
        <source>Biometric</source>
        <translation>生物特征</translation>
    </message>
    <message>
        <source>Private message</source>
        <translation>私人通信</translation>
    </message>
    <message>
        <source>Belief or identity</source>
        <translation>信仰或身份</translation>
    </message>
    <message>
        <source>Legal record</source>
        <translation>司法记录</translation>
    </message>
    <message>
        <source>Password</source>
        <translation>密码</translation>
    </message>
    <message>
        <source>One-time code</source>
        <translation>验证码</translation>
    </message>
    <message>
        <source>Recovery code</source>
        <translation>恢复码</translation>
    </message>
    <message>
        <source>Token</source>
        <translation>令牌</translation>
    </message>
    <message>
        <source>Key</source>
        <translation>密钥</translation>
    </message>
    <message>
        <source>Internal system</source>
        <translation>内部系统</translation>
    </message>
    <message>
        <source>Business secret</source>
        <translation>商业机密</translation>
    </message>
    <message>
        <source>Placeholder-like text</source>
        <translation>形似占位符的文字</translation>
    </message>
    <message>
        <source>System language</source>
        <translation>跟随系统语言</translation>
    </message>
    <message>
        <source>Wrong passphrase or recovery key.</source>
        <translation>口令或恢复密钥不正确。</translation>
    </message>
    <message>
        <source>This message holds a credential, and your settings refuse those. Remove it to go on.</source>
        <translation>这条消息含有凭据，而你的设置不允许发送凭据。删除后才能继续。</translation>
    </message>
    <message>
        <source>The text could not be checked: {cause}</source>
        <translation>无法检查这段文字：{cause}</translation>
    </message>
    <message>
        <source>Something went wrong ({cause}).</source>
        <translation>出错了（{cause}）。</translation>
    </message>
    <message>
        <source>Details restored: {count}</source>
        <translation>已还原 {count} 处信息</translation>
    </message>
    <message>
        <source>MemVeil is locked</source>
        <translation>MemVeil 已锁定</translation>
    </message>
    <message>
        <source>The clipboard holds no text.</source>
        <translation>剪贴板里没有文字。</translation>
    </message>
    <message>
        <source>Something else was copied meanwhile</source>
        <translation>期间又复制了其他内容</translation>
    </message>
    <message>
        <source>The clipboard is unchanged: {cause}</source>
        <translation>剪贴板未改动：{cause}</translation>
    </message>
    <message>
        <source>your choice</source>
        <translation>由你决定</translation>
    </message>
    <message>
        <source>Check: {share}</source>
        <translation>请核对：{share}</translation>
    </message>
    <message>
        <source>unticked before</source>
        <translation>之前已取消勾选</translation>
    </message>
    <message>
        <source>Private details</source>
        <translation>隐私信息</translation>
    </message>
    <message>
        <source>{count} times</source>
        <translation>{count} 次</translation>
    </message>
    <message>
        <source>doubtful</source>
        <translation>存疑</translation>
    </message>
    <message>
        <source>masked</source>
        <translation>已脱敏</translation>
    </message>
    <message>
        <source>not masked</source>
        <translation>未脱敏</translation>
    </message>
    <message>
        <source>Select a whole type</source>
        <translation>选择整个类型</translation>
    </message>
    <message>
        <source>All clients</source>
        <translation>所有客户端</translation>
    </message>
    <message>
        <source>What left</source>
        <translation>已发出的内容</translation>
    </message>
    <message>
        <source>This request was longer. Only its start is kept.</source>
        <translation>这条请求更长，这里只保留了开头。</translation>
    </message>
    <message>
        <source>Type</source>
        <translation>类型</translation>
    </message>
    <message>
        <source>Always mask</source>
        <translation>总是脱敏</translation>
    </message>
    <message>
        <source>Never mask</source>
        <translation>从不脱敏</translation>
    </message>
    <message>
        <source>The new text of each request. It is kept in memory only, until a lock.</source>
        <translation>每条请求中新增的文字。只保存在内存里，锁定后即清除。</translation>
    </message>
    <message>
        <source>Sent to</source>
        <translation>发往</translation>
    </message>
    <message>
        <source>Values</source>
        <translation>脱敏项</translation>
    </message>
    <message>
        <source>Requests</source>
        <translation>请求</translation>
    </message>
    <message>
        <source>No request has come through the local endpoint yet.</source>
        <translation>还没有请求经过本地端点。</translation>
    </message>
    <message>
        <source>Nothing was masked.</source>
        <translation>没有内容被脱敏。</translation>
    </message>
    <message>
        <source>“{text}” left as it is.</source>
        <translation>“{text}”已原样发出。</translation>
    </message>
    <message>
        <source>Click a placeholder, or select text that should be masked.</source>
        <translation>点击一个占位符，或选中应当脱敏的文字。</translation>
    </message>
    <message>
        <source>{name} is a credential, so it cannot go on a term list.</source>
        <translation>{name} 是凭据，不能加入词表。</translation>
    </message>
    <message>
        <source>{name} stands for “{value}”.</source>
        <translation>{name} 代表“{value}”。</translation>
    </message>
    <message>
        <source>It is masked from now on.</source>
        <translation>今后会对它脱敏。</translation>
    </message>
    <message>
        <source>It is no longer masked in new text.</source>
        <translation>新的文字里不再对它脱敏。</translation>
    </message>
    <message>
        <source>You can take that back under Settings, Term lists.</source>
        <translation>可在“设置 › 词表”中撤销。</translation>
    </message>
    <message>
        <source>Names, numbers and other private details are listed here.</source>
        <translation>姓名、号码等隐私信息会列在这里。</translation>
    </message>
    <message>
        <source>Nothing private found. If something was missed, select it in the text.</source>
        <translation>没有发现隐私信息。如有遗漏，请在原文中选中它。</translation>
    </message>
    <message>
        <source>Not checked.</source>
        <translation>尚未检查。</translation>
    </message>
    <message>
        <source>Checking…</source>
        <translation>正在检查…</translation>
    </message>
    <message>
        <source>{masked} of {all} masked</source>
        <translation>已脱敏 {masked} / {all}</translation>
    </message>
    <message>
        <source>Check again</source>
        <translation>重新检查</translation>
    </message>
    <message>
        <source>Skip the model</source>
        <translation>跳过模型</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>Save the masked files in a folder</source>
        <translation>将脱敏后的文件保存到文件夹</translation>
    </message>
    <message>
        <source>Save the masked file</source>
        <translation>保存脱敏后的文件</translation>
    </message>
    <message>
        <source>Cancelled. The text has not been checked.</source>
        <translation>已取消，这段文字尚未检查。</translation>
    </message>
    <message>
        <source>Reading the file…</source>
        <translation>正在读取文件…</translation>
    </message>
    <message>
        <source>The language model is reading…</source>
        <translation>语言模型正在阅读…</translation>
    </message>
    <message>
        <source>Checked on this device. Nothing leaves until you approve.</source>
        <translation>检查在本机完成。未经你批准，什么都不会发出。</translation>
    </message>
    <message>
        <source>Approved. Credentials can be restored for a day.</source>
        <translation>已批准。凭据在一天内可以还原。</translation>
    </message>
    <message>
        <source>Approved. Credentials can be restored only until you lock or quit.</source>
        <translation>已批准。凭据只在锁定或退出之前可以还原。</translation>
    </message>
    <message>
        <source>Approved.</source>
        <translation>已批准。</translation>
    </message>
    <message>
        <source>A credential is not masked.</source>
        <translation>有凭据未脱敏。</translation>
    </message>
    <message>
        <source>Checked without the language model.</source>
        <translation>已检查，未使用语言模型。</translation>
    </message>
    <message>
        <source>Ready. Worth a second look: {count}</source>
        <translation>已就绪，有 {count} 处建议再看一眼。</translation>
    </message>
    <message>
        <source>Ready for your approval.</source>
        <translation>已就绪，等你批准。</translation>
    </message>
    <message>
        <source>Original text</source>
        <translation>原文</translation>
    </message>
    <message>
        <source>Copied {address}</source>
        <translation>已复制 {address}</translation>
    </message>
    <message>
        <source>Copy</source>
        <translation>复制</translation>
    </message>
    <message>
        <source>Give the tool this base URL and this API key. The key is shown only now.</source>
        <translation>把这个接口地址和 API 密钥填入工具。密钥只显示这一次。</translation>
    </message>
    <message>
        <source>Connect {client}</source>
        <translation>连接 {client}</translation>
    </message>
    <message>
        <source>Paste</source>
        <translation>粘贴</translation>
    </message>
    <message>
        <source>What will leave</source>
        <translation>将要发出的内容</translation>
    </message>
    <message>
        <source>The masked text appears here.</source>
        <translation>脱敏后的文字会显示在这里。</translation>
    </message>
    <message>
        <source>Mask selection</source>
        <translation>脱敏所选文字</translation>
    </message>
    <message>
        <source>Resize to selection</source>
        <translation>调整为所选范围</translation>
    </message>
    <message>
        <source>Undo</source>
        <translation>撤销</translation>
    </message>
    <message>
        <source>Send a credential unmasked?</source>
        <translation>要发送未脱敏的凭据吗？</translation>
    </message>
    <message>
        <source>Anyone who sees the text can use it. Not masked: {types}</source>
        <translation>任何看到这段文字的人都能使用它。未脱敏：{types}</translation>
    </message>
    <message>
        <source>Send unmasked</source>
        <translation>仍然发送</translation>
    </message>
    <message>
        <source>Numbers are final once you approve</source>
        <translation>编号在批准后才确定</translation>
    </message>
    <message>
        <source>Waiting requests</source>
        <translation>等待中的请求</translation>
    </message>
    <message>
        <source>Connect a tool</source>
        <translation>连接工具</translation>
    </message>
    <message>
        <source>When a connected tool needs your approval, its request waits here.</source>
        <translation>已连接的工具需要你批准时，它的请求会在这里等待。</translation>
    </message>
    <message>
        <source>Nothing is waiting</source>
        <translation>没有待审批的请求</translation>
    </message>
    <message>
        <source>A tool&apos;s request is sent only once you approve it.</source>
        <translation>工具的请求经你批准后才会发出。</translation>
    </message>
    <message>
        <source>Approvals</source>
        <translation>审批</translation>
    </message>
    <message>
        <source>From {client} ({number} of {all})</source>
        <translation>来自 {client}（{number} / {all}）</translation>
    </message>
    <message>
        <source>Approve and send</source>
        <translation>批准并发送</translation>
    </message>
    <message>
        <source>Deny</source>
        <translation>拒绝</translation>
    </message>
    <message>
        <source>Refused in {seconds} s</source>
        <translation>{seconds} 秒后自动拒绝</translation>
    </message>
    <message>
        <source>Backed up, but the vault is damaged. Check it under Settings, Security.</source>
        <translation>已备份，但保险库有损坏。请到“设置”的“安全”中检查。</translation>
    </message>
    <message>
        <source>Backed up. The file opens with your passphrase or recovery key.</source>
        <translation>已备份。该文件可用你的口令或恢复密钥打开。</translation>
    </message>
    <message>
        <source>Back up the vault</source>
        <translation>备份保险库</translation>
    </message>
    <message>
        <source>What was deleted may still be in: {paths}</source>
        <translation>已删除的内容可能仍在：{paths}</translation>
    </message>
    <message>
        <source>Backup restored. Entries in the vault: {count}.</source>
        <translation>备份已恢复，保险库现有 {count} 个条目。</translation>
    </message>
    <message>
        <source>The vault now opens with the backup&apos;s passphrase or recovery key.</source>
        <translation>今后请用该备份的口令或恢复密钥打开保险库。</translation>
    </message>
    <message>
        <source>The vault that it replaced is kept as {path}.</source>
        <translation>被替换的保险库已另存为 {path}。</translation>
    </message>
    <message>
        <source>Its stricter settings came with it.</source>
        <translation>备份中更严格的设置也已一并恢复。</translation>
    </message>
    <message>
        <source>It holds no settings, so look over yours.</source>
        <translation>其中不含设置，请检查你的设置。</translation>
    </message>
    <message>
        <source>Each client needs a new token.</source>
        <translation>每个客户端都需要新的令牌。</translation>
    </message>
    <message>
        <source>Its “never mask” terms and “no protection” marks came with it: look them over.</source>
        <translation>其中的“从不脱敏”词条和“不保护”标记也已恢复，请检查。</translation>
    </message>
    <message>
        <source>Entries that could not be brought back: {count}.</source>
        <translation>有 {count} 个条目未能恢复。</translation>
    </message>
    <message>
        <source>Passphrase or recovery key</source>
        <translation>口令或恢复密钥</translation>
    </message>
    <message>
        <source>Use the vault&apos;s own, or the one that the backup was made with.</source>
        <translation>可用保险库现在的，也可用备份当时的。</translation>
    </message>
    <message>
        <source>Unlock the backup</source>
        <translation>解锁备份</translation>
    </message>
    <message>
        <source>Unlock</source>
        <translation>解锁</translation>
    </message>
    <message>
        <source>A backup of this vault brings back what is missing, and keeps newer entries. A backup of another vault takes this one&apos;s place, which is then set aside.</source>
        <translation>如果是本保险库的备份，会补回缺少的条目，并保留较新的条目。如果是另一个保险库的备份，则会替换本保险库，原文件另行保存。</translation>
    </message>
    <message>
        <source>Restore this backup?</source>
        <translation>要恢复这份备份吗？</translation>
    </message>
    <message>
        <source>Nothing is selected or copied.</source>
        <translation>没有选中或复制任何文本。</translation>
    </message>
    <message>
        <source>From the selection</source>
        <translation>来自所选文字</translation>
    </message>
    <message>
        <source>From the clipboard</source>
        <translation>来自剪贴板</translation>
    </message>
    <message>
        <source>Use the clipboard</source>
        <translation>改用剪贴板</translation>
    </message>
    <message>
        <source>Use the selection</source>
        <translation>改用所选文字</translation>
    </message>
    <message>
        <source>Type or paste a message.</source>
        <translation>输入或粘贴一条消息。</translation>
    </message>
    <message>
        <source>Restore</source>
        <translation>还原</translation>
    </message>
    <message>
        <source>Restore a backup</source>
        <translation>恢复备份</translation>
    </message>
    <message>
        <source>Format</source>
        <translation>格式</translation>
    </message>
    <message>
        <source>Entries exported: {count}</source>
        <translation>已导出 {count} 个条目</translation>
    </message>
    <message>
        <source>Export</source>
        <translation>导出</translation>
    </message>
    <message>
        <source>Anyone who gets the file can read every value in it. Entries to export: {count}</source>
        <translation>任何拿到该文件的人都能读到其中的全部内容。将导出 {count} 个条目。</translation>
    </message>
    <message>
        <source>Export without encryption?</source>
        <translation>要以明文导出吗？</translation>
    </message>
    <message>
        <source>Age</source>
        <translation>年龄</translation>
    </message>
    <message>
        <source>Income</source>
        <translation>收入</translation>
    </message>
    <message>
        <source>Body readings</source>
        <translation>身体指标</translation>
    </message>
    <message>
        <source>Condition</source>
        <translation>病症</translation>
    </message>
    <message>
        <source>Occupation</source>
        <translation>职业</translation>
    </message>
    <message>
        <source>Region</source>
        <translation>地区</translation>
    </message>
    <message>
        <source>Mood</source>
        <translation>情绪</translation>
    </message>
    <message>
        <source>Free text</source>
        <translation>自由文本</translation>
    </message>
    <message>
        <source>Shopping</source>
        <translation>购物</translation>
    </message>
    <message>
        <source>Money matters</source>
        <translation>钱财</translation>
    </message>
    <message>
        <source>Food</source>
        <translation>饮食</translation>
    </message>
    <message>
        <source>Exercise</source>
        <translation>运动</translation>
    </message>
    <message>
        <source>Trips and outings</source>
        <translation>旅行与出游</translation>
    </message>
    <message>
        <source>Career</source>
        <translation>职业发展</translation>
    </message>
    <message>
        <source>Technology</source>
        <translation>电脑与数码</translation>
    </message>
    <message>
        <source>Getting around</source>
        <translation>出行</translation>
    </message>
    <message>
        <source>Your home</source>
        <translation>居家</translation>
    </message>
    <message>
        <source>Habits and wellbeing</source>
        <translation>习惯与身心</translation>
    </message>
    <message>
        <source>Diet</source>
        <translation>饮食习惯</translation>
    </message>
    <message>
        <source>Fitness</source>
        <translation>体能</translation>
    </message>
    <message>
        <source>Family</source>
        <translation>家庭</translation>
    </message>
    <message>
        <source>Interests</source>
        <translation>兴趣</translation>
    </message>
    <message>
        <source>Computer skills</source>
        <translation>电脑水平</translation>
    </message>
    <message>
        <source>Release with noise</source>
        <translation>加噪后发布</translation>
    </message>
    <message>
        <source>Never release</source>
        <translation>永不发布</translation>
    </message>
    <message>
        <source>No protection needed</source>
        <translation>无需保护</translation>
    </message>
    <message>
        <source>An observer&apos;s 50:50 guess can become at most {sure} sure.</source>
        <translation>旁观者原本五五开的猜测，把握最多升到 {sure}。</translation>
    </message>
    <message>
        <source>Person</source>
        <translation>用户</translation>
    </message>
    <message>
        <source>Private memory</source>
        <translation>隐私记忆</translation>
    </message>
    <message>
        <source>Mark a message…</source>
        <translation>标记消息…</translation>
    </message>
    <message>
        <source>Attribute</source>
        <translation>属性</translation>
    </message>
    <message>
        <source>What apps were told</source>
        <translation>应用得到了什么</translation>
    </message>
    <message>
        <source>True value</source>
        <translation>真实值</translation>
    </message>
    <message>
        <source>(not kept)</source>
        <translation>（未保留）</translation>
    </message>
    <message>
        <source>Released as</source>
        <translation>发布为</translation>
    </message>
    <message>
        <source>(a noisy vector)</source>
        <translation>（加噪向量）</translation>
    </message>
    <message>
        <source>Search chats</source>
        <translation>搜索对话</translation>
    </message>
    <message>
        <source>Keep chats in the vault</source>
        <translation>把对话保存在保险库中</translation>
    </message>
    <message>
        <source>Time</source>
        <translation>时间</translation>
    </message>
    <message>
        <source>Earlier chats</source>
        <translation>历史对话</translation>
    </message>
    <message>
        <source>No chats yet.</source>
        <translation>还没有对话。</translation>
    </message>
    <message>
        <source>Chats are not kept. Each ends when you lock or quit.</source>
        <translation>不保存对话。锁定或退出后，对话即消失。</translation>
    </message>
    <message>
        <source>Nothing matches.</source>
        <translation>没有匹配的内容。</translation>
    </message>
    <message>
        <source>The provider may still have its copy. Chats to delete: {count:,}</source>
        <translation>服务商可能仍留有副本。要删除的对话：{count:,}</translation>
    </message>
    <message>
        <source>The chats in the vault are deleted for good, and each new one ends when you lock or quit.</source>
        <translation>保险库中的对话将被永久删除；新对话在锁定或退出后即消失。</translation>
    </message>
    <message>
        <source>Keep no chats?</source>
        <translation>不再保存对话？</translation>
    </message>
    <message>
        <source>Releases</source>
        <translation>发布记录</translation>
    </message>
    <message>
        <source>Nothing has been released.</source>
        <translation>还没有发布过任何内容。</translation>
    </message>
    <message>
        <source>Forget the true value</source>
        <translation>忘记真实值</translation>
    </message>
    <message>
        <source>A new memory</source>
        <translation>新记忆</translation>
    </message>
    <message>
        <source>Something to remember, such as: I am allergic to peanuts.</source>
        <translation>要记住的事，例如：我对花生过敏。</translation>
    </message>
    <message>
        <source>Remember</source>
        <translation>记住</translation>
    </message>
    <message>
        <source>Search memories</source>
        <translation>搜索记忆</translation>
    </message>
    <message>
        <source>Search, or try a question to see what it recalls</source>
        <translation>搜索，或输入一个问题看看会想起什么</translation>
    </message>
    <message>
        <source>Memory</source>
        <translation>记忆</translation>
    </message>
    <message>
        <source>Added</source>
        <translation>添加时间</translation>
    </message>
    <message>
        <source>Last used</source>
        <translation>上次使用</translation>
    </message>
    <message>
        <source>Not yet</source>
        <translation>尚未使用</translation>
    </message>
    <message>
        <source>Edit…</source>
        <translation>编辑…</translation>
    </message>
    <message>
        <source>No memories yet. Add one above, or accept one that Chat offers.</source>
        <translation>还没有记忆。可以在上方添加，或接受对话中的建议。</translation>
    </message>
    <message>
        <source>Memories: {count}</source>
        <translation>记忆：{count}</translation>
    </message>
    <message>
        <source>That holds a credential, and credentials are never remembered.</source>
        <translation>其中含有凭据，凭据不会被记住。</translation>
    </message>
    <message>
        <source>A short sentence about one thing is recalled best.</source>
        <translation>一句话只说一件事，最容易被想起。</translation>
    </message>
    <message>
        <source>Edit the memory</source>
        <translation>编辑记忆</translation>
    </message>
    <message>
        <source>A chat that one was sent in keeps its copy. Memories to delete: {count:,}</source>
        <translation>已随对话发送的记忆仍会留在那段对话里。要删除的记忆：{count:,}</translation>
    </message>
    <message>
        <source>Client</source>
        <translation>客户端</translation>
    </message>
    <message>
        <source>Memories</source>
        <translation>记忆</translation>
    </message>
    <message>
        <source>No tool has written a memory yet.</source>
        <translation>还没有工具写入过记忆。</translation>
    </message>
    <message>
        <source>Delete…</source>
        <translation>删除…</translation>
    </message>
    <message>
        <source>ε bounds what an observer can gain: the odds of any guess change by a factor of e^ε at most. Charges add up, so a fact that several attributes tell of is bounded by their sum.</source>
        <translation>ε 限定了旁观者能得到多少：任何猜测的几率最多变为原来的 e^ε 倍。各次花费会累加，所以多个属性都涉及的事实，以它们的总和为上限。</translation>
    </message>
    <message>
        <source>What an AI may know roughly</source>
        <translation>AI 可以大致知道什么</translation>
    </message>
    <message>
        <source>Advice that fits you</source>
        <translation>适合你的建议</translation>
    </message>
    <message>
        <source>Spent: ε = {spent:.2f} of {cap:.2f}</source>
        <translation>已用 ε = {spent:.2f}，共 {cap:.2f}</translation>
    </message>
    <message>
        <source>Agents will then see the true values, and what they have seen cannot be taken back.</source>
        <translation>智能体将看到真实值，而已经看到的内容无法收回。</translation>
    </message>
    <message>
        <source>Release without protection?</source>
        <translation>要不加保护地发布吗？</translation>
    </message>
    <message>
        <source>Release</source>
        <translation>发布</translation>
    </message>
    <message>
        <source>The message, word for word</source>
        <translation>消息原文，须一字不差</translation>
    </message>
    <message>
        <source>Mark</source>
        <translation>标记</translation>
    </message>
    <message>
        <source>The mark holds whenever a tool writes this message to memory.</source>
        <translation>此后任何工具把这条消息写入记忆时，该标记都会生效。</translation>
    </message>
    <message>
        <source>Mark a message</source>
        <translation>标记消息</translation>
    </message>
    <message>
        <source>Save</source>
        <translation>保存</translation>
    </message>
    <message>
        <source>Delete for good?</source>
        <translation>要永久删除吗？</translation>
    </message>
    <message>
        <source>What was spent on them stays spent. Memories to delete: {count:,}</source>
        <translation>已消耗的预算不会退回。将删除 {count:,} 条记忆。</translation>
    </message>
    <message>
        <source>Delete</source>
        <translation>删除</translation>
    </message>
    <message>
        <source>What has been protected</source>
        <translation>已保护的信息</translation>
    </message>
    <message>
        <source>Others</source>
        <translation>其他</translation>
    </message>
    <message>
        <source>By level</source>
        <translation>按级别</translation>
    </message>
    <message>
        <source>By type</source>
        <translation>按类型</translation>
    </message>
    <message>
        <source>Your message</source>
        <translation>你的消息</translation>
    </message>
    <message>
        <source>Show what went with it</source>
        <translation>查看一并发送的内容</translation>
    </message>
    <message>
        <source>The AI&apos;s reply</source>
        <translation>AI 的回复</translation>
    </message>
    <message>
        <source>Try again</source>
        <translation>重试</translation>
    </message>
    <message>
        <source>The provider sees placeholders only. Memories that fit a message are shown before they go with it.</source>
        <translation>服务商只会看到占位符。与消息相关的记忆会先给你过目，再随消息发送。</translation>
    </message>
    <message>
        <source>Ask anything</source>
        <translation>想问什么都可以</translation>
    </message>
    <message>
        <source>Stop</source>
        <translation>停止</translation>
    </message>
    <message>
        <source>Attach…</source>
        <translation>添加附件…</translation>
    </message>
    <message>
        <source>Send memories that fit</source>
        <translation>附上相关记忆</translation>
    </message>
    <message>
        <source>Send a private view</source>
        <translation>附上隐私视图</translation>
    </message>
    <message>
        <source>Send nothing about me</source>
        <translation>不附个人信息</translation>
    </message>
    <message>
        <source>What the AI is told about you</source>
        <translation>告诉 AI 哪些关于你的信息</translation>
    </message>
    <message>
        <source>A private view is one piece of guidance from a public list, in place of memories.</source>
        <translation>隐私视图不发送记忆，只发送公开列表中的一条建议。</translation>
    </message>
    <message>
        <source>Write a message.</source>
        <translation>输入消息。</translation>
    </message>
    <message>
        <source>Show what the cloud saw</source>
        <translation>显示云端看到的内容</translation>
    </message>
    <message>
        <source>Set up a provider</source>
        <translation>设置服务商</translation>
    </message>
    <message>
        <source>Give MemVeil a provider&apos;s address, key and model, and chat from here.</source>
        <translation>填写服务商的地址、密钥和模型，就能在这里对话。</translation>
    </message>
    <message>
        <source>No provider yet</source>
        <translation>尚未设置服务商</translation>
    </message>
    <message>
        <source>New chat</source>
        <translation>新对话</translation>
    </message>
    <message>
        <source>Attach files</source>
        <translation>添加附件</translation>
    </message>
    <message>
        <source>Chat</source>
        <translation>对话</translation>
    </message>
    <message>
        <source>Replies arrive with your details restored.</source>
        <translation>回复中的隐私信息会自动还原。</translation>
    </message>
    <message>
        <source>Never</source>
        <translation>从不</translation>
    </message>
    <message>
        <source>For PL3 and PL4 details</source>
        <translation>含 PL3 或 PL4 信息时</translation>
    </message>
    <message>
        <source>For every request</source>
        <translation>每个请求</translation>
    </message>
    <message>
        <source>Memories that fit, masked</source>
        <translation>相关的记忆（已脱敏）</translation>
    </message>
    <message>
        <source>Views, and no memory</source>
        <translation>只给视图，不给记忆</translation>
    </message>
    <message>
        <source>The tool&apos;s name</source>
        <translation>工具的名称</translation>
    </message>
    <message>
        <source>Asks you</source>
        <translation>何时需要审批</translation>
    </message>
    <message>
        <source>Masks</source>
        <translation>脱敏级别</translation>
    </message>
    <message>
        <source>As in Settings</source>
        <translation>与设置一致</translation>
    </message>
    <message>
        <source>The usual one for its protocol</source>
        <translation>其协议的默认服务商</translation>
    </message>
    <message>
        <source>May send pictures, sound and files unmasked</source>
        <translation>可以不经脱敏发送图片、音频和文件</translation>
    </message>
    <message>
        <source>Nothing</source>
        <translation>不还原</translation>
    </message>
    <message>
        <source>Nothing from your memory</source>
        <translation>不提供任何记忆</translation>
    </message>
    <message>
        <source>Is told about you</source>
        <translation>可获知的个人情况</translation>
    </message>
    <message>
        <source>All but PL4</source>
        <translation>PL4 以外的全部</translation>
    </message>
    <message>
        <source>PL4 only for tools that work on your files</source>
        <translation>PL4 仅还原给读写本机文件的工具</translation>
    </message>
    <message>
        <source>All</source>
        <translation>全部</translation>
    </message>
    <message>
        <source>Trusted tools</source>
        <translation>受信任的工具</translation>
    </message>
    <message>
        <source>They get every value, even for the web</source>
        <translation>可获得全部真实值，即使会发往网络</translation>
    </message>
    <message>
        <source>Restores in tool calls</source>
        <translation>工具调用中还原</translation>
    </message>
    <message>
        <source>May restore anything in the vault</source>
        <translation>可还原保险库中的任何内容</translation>
    </message>
    <message>
        <source>May ask for less masking</source>
        <translation>可要求减少脱敏</translation>
    </message>
    <message>
        <source>A client that gets views cannot have the whole vault.</source>
        <translation>只获得视图的客户端不能访问整个保险库。</translation>
    </message>
    <message>
        <source>Client options</source>
        <translation>客户端选项</translation>
    </message>
    <message>
        <source>Add a client</source>
        <translation>添加客户端</translation>
    </message>
    <message>
        <source>Each tool gets a token of its own, which you can revoke.</source>
        <translation>每个工具都有自己的令牌，你可以随时吊销。</translation>
    </message>
    <message>
        <source>Add</source>
        <translation>添加</translation>
    </message>
    <message>
        <source>Give the client a name.</source>
        <translation>请为客户端起个名字。</translation>
    </message>
    <message>
        <source>Lines to copy</source>
        <translation>要复制的配置</translation>
    </message>
    <message>
        <source>Switch the local endpoint on before you use it.</source>
        <translation>使用前请先开启本地端点。</translation>
    </message>
    <message>
        <source>Set up a browser…</source>
        <translation>设置浏览器…</translation>
    </message>
    <message>
        <source>Browser extension</source>
        <translation>浏览器扩展</translation>
    </message>
    <message>
        <source>Paired with {browsers}.</source>
        <translation>已与 {browsers} 配对。</translation>
    </message>
    <message>
        <source>Masks your messages on ChatGPT, Claude and other sites as you send them.</source>
        <translation>在 ChatGPT、Claude 等网站上发送消息时为你脱敏。</translation>
    </message>
    <message>
        <source>Load the extension</source>
        <translation>加载扩展</translation>
    </message>
    <message>
        <source>MemVeil is registered with {browsers}. The extension is in this folder:</source>
        <translation>MemVeil 已在 {browsers} 中注册。扩展位于此文件夹：</translation>
    </message>
    <message>
        <source>Done</source>
        <translation>完成</translation>
    </message>
    <message>
        <source>Folder</source>
        <translation>文件夹</translation>
    </message>
    <message>
        <source>In Chrome or Edge, open this page, turn Developer mode on, and choose Load unpacked.</source>
        <translation>在 Chrome 或 Edge 中打开此页面，开启“开发者模式”，再选择“加载已解压的扩展程序”。</translation>
    </message>
    <message>
        <source>In Firefox, open this page, choose Load Temporary Add-on, and pick manifest.json.</source>
        <translation>在 Firefox 中打开此页面，选择“临时加载附加组件”，再选取 manifest.json。</translation>
    </message>
    <message>
        <source>This window then asks you to confirm the pairing.</source>
        <translation>随后本窗口会请你确认配对。</translation>
    </message>
    <message>
        <source>Masked</source>
        <translation>脱敏</translation>
    </message>
    <message>
        <source>Restored</source>
        <translation>还原</translation>
    </message>
    <message>
        <source>Revealed</source>
        <translation>查看明文</translation>
    </message>
    <message>
        <source>Deleted</source>
        <translation>删除</translation>
    </message>
    <message>
        <source>Expired</source>
        <translation>已过期</translation>
    </message>
    <message>
        <source>Undid an expiry</source>
        <translation>撤销了过期</translation>
    </message>
    <message>
        <source>Exported</source>
        <translation>导出</translation>
    </message>
    <message>
        <source>Backed up</source>
        <translation>备份</translation>
    </message>
    <message>
        <source>Restored a backup</source>
        <translation>恢复备份</translation>
    </message>
    <message>
        <source>Replaced the keys</source>
        <translation>更换密钥</translation>
    </message>
    <message>
        <source>Rotated the key</source>
        <translation>轮换密钥</translation>
    </message>
    <message>
        <source>Wiped the vault</source>
        <translation>清空保险库</translation>
    </message>
    <message>
        <source>Set the passphrase</source>
        <translation>设置口令</translation>
    </message>
    <message>
        <source>Changed keyring use</source>
        <translation>更改钥匙串设置</translation>
    </message>
    <message>
        <source>Made a recovery key</source>
        <translation>生成恢复密钥</translation>
    </message>
    <message>
        <source>Released with noise</source>
        <translation>加噪发布</translation>
    </message>
    <message>
        <source>Chose a view</source>
        <translation>选择了视图</translation>
    </message>
    <message>
        <source>Budget running low</source>
        <translation>预算即将用完</translation>
    </message>
    <message>
        <source>Budget used up</source>
        <translation>预算已用完</translation>
    </message>
    <message>
        <source>Local endpoint</source>
        <translation>本地端点</translation>
    </message>
    <message>
        <source>Your memories</source>
        <translation>你的记忆</translation>
    </message>
    <message>
        <source>Views</source>
        <translation>视图</translation>
    </message>
    <message>
        <source>Add a client…</source>
        <translation>添加客户端…</translation>
    </message>
    <message>
        <source>Options…</source>
        <translation>选项…</translation>
    </message>
    <message>
        <source>New token…</source>
        <translation>更换令牌…</translation>
    </message>
    <message>
        <source>Revoke…</source>
        <translation>吊销…</translation>
    </message>
    <message>
        <source>Clients</source>
        <translation>客户端</translation>
    </message>
    <message>
        <source>A coding agent needs no set-up. Start it in a terminal, as in: memveil run -- claude</source>
        <translation>编程智能体无需配置，在终端里启动即可，例如：memveil run -- claude</translation>
    </message>
    <message>
        <source>Connections</source>
        <translation>连接</translation>
    </message>
    <message>
        <source>Let other tools send their requests through MemVeil.</source>
        <translation>让其他工具通过 MemVeil 发送请求。</translation>
    </message>
    <message>
        <source>Chosen at each run</source>
        <translation>每次运行时确定</translation>
    </message>
    <message>
        <source>Not set up</source>
        <translation>未设置</translation>
    </message>
    <message>
        <source>Activity</source>
        <translation>活动记录</translation>
    </message>
    <message>
        <source>The whole vault</source>
        <translation>整个保险库</translation>
    </message>
    <message>
        <source>Only what it sent</source>
        <translation>仅限它发送过的</translation>
    </message>
    <message>
        <source>Websites</source>
        <translation>网站</translation>
    </message>
    <message>
        <source>For private details</source>
        <translation>有隐私信息时</translation>
    </message>
    <message>
        <source>Gets</source>
        <translation>可获得</translation>
    </message>
    <message>
        <source>Add a client to get the lines that connect a tool.</source>
        <translation>添加客户端后，即可获得连接工具所需的配置。</translation>
    </message>
    <message>
        <source>Action</source>
        <translation>操作</translation>
    </message>
    <message>
        <source>Details</source>
        <translation>详情</translation>
    </message>
    <message>
        <source>Nothing has happened yet. Values are never logged.</source>
        <translation>暂无记录。记录中从不包含隐私内容。</translation>
    </message>
    <message>
        <source>No provider is set up. Only a tool started with “memveil run” gets an answer.</source>
        <translation>尚未设置服务商。只有用“memveil run”启动的工具能得到回复。</translation>
    </message>
    <message>
        <source>No provider is set up for {clients}. Choose one in its options.</source>
        <translation>{clients} 还没有可用的服务商。请在其选项中选择一个。</translation>
    </message>
    <message>
        <source>No key is stored for {providers}, so a tool must bring its own.</source>
        <translation>尚未保存 {providers} 的密钥，工具须自带密钥。</translation>
    </message>
    <message>
        <source>Copy the base URL</source>
        <translation>复制接口地址</translation>
    </message>
    <message>
        <source>Set up providers</source>
        <translation>设置服务商</translation>
    </message>
    <message>
        <source>Listening at {url}, for this computer only.</source>
        <translation>正在监听 {url}，仅限本机访问。</translation>
    </message>
    <message>
        <source>Starting…</source>
        <translation>正在启动…</translation>
    </message>
    <message>
        <source>Off. Tools cannot connect.</source>
        <translation>已关闭，工具无法连接。</translation>
    </message>
    <message>
        <source>Make a new token for {client}?</source>
        <translation>要为 {client} 更换令牌吗？</translation>
    </message>
    <message>
        <source>Its old token stops working at once.</source>
        <translation>旧令牌将立即失效。</translation>
    </message>
    <message>
        <source>Make a new token</source>
        <translation>更换令牌</translation>
    </message>
    <message>
        <source>Revoke {client}?</source>
        <translation>要吊销 {client} 吗？</translation>
    </message>
    <message>
        <source>It can no longer mask or restore anything.</source>
        <translation>它将无法再脱敏或还原任何内容。</translation>
    </message>
    <message>
        <source>Revoke</source>
        <translation>吊销</translation>
    </message>
    <message>
        <source>Simplified Chinese (GB18030, GBK)</source>
        <translation>简体中文（GB18030、GBK）</translation>
    </message>
    <message>
        <source>Traditional Chinese (Big5)</source>
        <translation>繁体中文（Big5）</translation>
    </message>
    <message>
        <source>Western European (Windows-1252)</source>
        <translation>西欧（Windows-1252）</translation>
    </message>
    <message>
        <source>Central European (Windows-1250)</source>
        <translation>中欧（Windows-1250）</translation>
    </message>
    <message>
        <source>Cyrillic (Windows-1251)</source>
        <translation>西里尔文（Windows-1251）</translation>
    </message>
    <message>
        <source>Japanese (Shift JIS)</source>
        <translation>日文（Shift JIS）</translation>
    </message>
    <message>
        <source>Korean (EUC-KR)</source>
        <translation>韩文（EUC-KR）</translation>
    </message>
    <message>
        <source>Encoding</source>
        <translation>编码</translation>
    </message>
    <message>
        <source>Which encoding is this file in?</source>
        <translation>这个文件用的是哪种编码？</translation>
    </message>
    <message>
        <source>It is not {encoding} text. It is in another encoding, or it is not text at all.</source>
        <translation>它不是 {encoding} 文本，可能使用了其他编码，也可能根本不是文本。</translation>
    </message>
    <message>
        <source>Open</source>
        <translation>打开</translation>
    </message>
    <message>
        <source>MemVeil hides your private details from cloud AI, and puts them back in the reply. They stay in an encrypted vault on this device.</source>
        <translation>MemVeil 不让云端 AI 看到你的隐私信息，并在回复中把它们还原。这些信息只保存在本机的加密保险库里。</translation>
    </message>
    <message>
        <source>Welcome to MemVeil</source>
        <translation>欢迎使用 MemVeil</translation>
    </message>
    <message>
        <source>Unlock with this computer&apos;s keyring</source>
        <translation>用本机的钥匙串解锁</translation>
    </message>
    <message>
        <source>Create my vault</source>
        <translation>创建保险库</translation>
    </message>
    <message>
        <source>Language</source>
        <translation>语言</translation>
    </message>
    <message>
        <source>Restore a backup…</source>
        <translation>恢复备份…</translation>
    </message>
    <message>
        <source>There is a backup of an earlier vault here. Restore it to keep your placeholders.</source>
        <translation>这里有一份旧保险库的备份。恢复它即可保留你的占位符。</translation>
    </message>
    <message>
        <source>Your recovery key</source>
        <translation>你的恢复密钥</translation>
    </message>
    <message>
        <source>I have put it somewhere safe</source>
        <translation>我已妥善保存</translation>
    </message>
    <message>
        <source>Continue</source>
        <translation>继续</translation>
    </message>
    <message>
        <source>Your name (optional)</source>
        <translation>你的姓名（可不填）</translation>
    </message>
    <message>
        <source>MemVeil will always hide it.</source>
        <translation>MemVeil 会始终隐藏它。</translation>
    </message>
    <message>
        <source>Nothing can be masked or restored until you unlock it.</source>
        <translation>解锁之前，无法脱敏或还原任何内容。</translation>
    </message>
    <message>
        <source>Leave it empty to use the key that this computer keeps.</source>
        <translation>留空即可使用本机保存的密钥。</translation>
    </message>
    <message>
        <source>Type your passphrase or recovery key.</source>
        <translation>请输入口令或恢复密钥。</translation>
    </message>
    <message>
        <source>Hi, I&apos;m Maya Okafor. I was diagnosed with asthma last spring, and I prefer short, friendly emails.

Could you draft a note to my clinic to move my appointment? They can reach me on +1 415 555 0132 or at maya.okafor@example.org.

In case you need it, my password is Tulip-4471-river.</source>
        <translation>你好，我叫林晓雯，去年春天确诊了哮喘。我喜欢简短、客气的邮件。

请帮我给诊所写封信，把复诊改到下周。我的手机是13812345678，邮箱是xiaowen.lin@example.org。

如果用得上，我的密码是Tulip-4471-river。</translation>
    </message>
    <message>
        <source>Save…</source>
        <translation>保存…</translation>
    </message>
    <message>
        <source>Send to chat</source>
        <translation>发送到对话</translation>
    </message>
    <message>
        <source>Try a sample</source>
        <translation>试试示例</translation>
    </message>
    <message>
        <source>Clear</source>
        <translation>清空</translation>
    </message>
    <message>
        <source>Open a file…</source>
        <translation>打开文件…</translation>
    </message>
    <message>
        <source>Type or paste a message, or drop a file here.</source>
        <translation>输入或粘贴消息，也可以把文件拖到这里。</translation>
    </message>
    <message>
        <source>Swap private details for placeholders before you send a message to an AI.</source>
        <translation>把消息发给 AI 之前，先用占位符替换其中的隐私信息。</translation>
    </message>
    <message>
        <source>Mask</source>
        <translation>脱敏</translation>
    </message>
    <message>
        <source>Copy again</source>
        <translation>再次复制</translation>
    </message>
    <message>
        <source>Approve and copy</source>
        <translation>批准并复制</translation>
    </message>
    <message>
        <source>Open a file</source>
        <translation>打开文件</translation>
    </message>
    <message>
        <source>Copied. Paste it into your AI, then bring the reply to Restore.</source>
        <translation>已复制。把它粘贴给 AI，再把回复带到“还原”页。</translation>
    </message>
    <message>
        <source>Saved {name}.</source>
        <translation>已保存 {name}。</translation>
    </message>
    <message>
        <source>Paste a reply that holds placeholders.</source>
        <translation>粘贴含有占位符的回复。</translation>
    </message>
    <message>
        <source>With your details</source>
        <translation>还原后的内容</translation>
    </message>
    <message>
        <source>The restored reply appears here.</source>
        <translation>还原后的回复会显示在这里。</translation>
    </message>
    <message>
        <source>Copy restored text</source>
        <translation>复制还原后的文字</translation>
    </message>
    <message>
        <source>Put your real details back into a reply. It happens on this device.</source>
        <translation>把真实信息放回回复中，全程在本机完成。</translation>
    </message>
    <message>
        <source>Save the restored files in a folder</source>
        <translation>将还原后的文件保存到文件夹</translation>
    </message>
    <message>
        <source>Save the restored file</source>
        <translation>保存还原后的文件</translation>
    </message>
    <message>
        <source>Credentials are kept for a day at most.</source>
        <translation>凭据最多保留一天。</translation>
    </message>
    <message>
        <source>This text holds no placeholders.</source>
        <translation>这段文字里没有占位符。</translation>
    </message>
    <message>
        <source>Choose a passphrase</source>
        <translation>设置口令</translation>
    </message>
    <message>
        <source>Type it again</source>
        <translation>再输入一次</translation>
    </message>
    <message>
        <source>Choose a passphrase. A few unrelated words work well.</source>
        <translation>请设置口令。用几个互不相关的词就很好。</translation>
    </message>
    <message>
        <source>That passphrase is too easy to guess. A few unrelated words work well.</source>
        <translation>这个口令太容易被猜到。可以用几个互不相关的词。</translation>
    </message>
    <message>
        <source>The two passphrases differ.</source>
        <translation>两次输入的口令不一致。</translation>
    </message>
    <message>
        <source>Recovery key</source>
        <translation>恢复密钥</translation>
    </message>
    <message>
        <source>Print…</source>
        <translation>打印…</translation>
    </message>
    <message>
        <source>Type it in place of the passphrase to open your vault or its backups. Keep it away from the computer.</source>
        <translation>在输入口令的地方输入它，即可打开保险库或其备份。请与电脑分开存放。</translation>
    </message>
    <message>
        <source>MemVeil recovery key</source>
        <translation>MemVeil 恢复密钥</translation>
    </message>
    <message>
        <source>Saved. Move the file off this computer.</source>
        <translation>已保存。请把文件移到这台电脑以外的地方。</translation>
    </message>
    <message>
        <source>It opens your vault if you lose your passphrase or keyring. Write it down now: it is shown only once, and nobody can recover the vault without it.</source>
        <translation>忘记口令或丢失钥匙串时，可以用它打开保险库。请现在就抄下来：它只显示一次，没有它，谁也无法找回保险库。</translation>
    </message>
    <message>
        <source>Your new recovery key</source>
        <translation>你的新恢复密钥</translation>
    </message>
    <message>
        <source>Search</source>
        <translation>搜索</translation>
    </message>
    <message>
        <source>Level</source>
        <translation>级别</translation>
    </message>
    <message>
        <source>All levels</source>
        <translation>全部级别</translation>
    </message>
    <message>
        <source>All types</source>
        <translation>全部类型</translation>
    </message>
    <message>
        <source>Unused for {days} days</source>
        <translation>{days} 天未使用</translation>
    </message>
    <message>
        <source>Last use</source>
        <translation>最近使用</translation>
    </message>
    <message>
        <source>Any time</source>
        <translation>不限时间</translation>
    </message>
    <message>
        <source>Reveal</source>
        <translation>显示</translation>
    </message>
    <message>
        <source>Copy value</source>
        <translation>复制内容</translation>
    </message>
    <message>
        <source>Vault</source>
        <translation>保险库</translation>
    </message>
    <message>
        <source>What each placeholder stands for, encrypted on this device.</source>
        <translation>每个占位符代表的内容，都加密保存在本机。</translation>
    </message>
    <message>
        <source>Back up…</source>
        <translation>备份…</translation>
    </message>
    <message>
        <source>Export…</source>
        <translation>导出…</translation>
    </message>
    <message>
        <source>Placeholder</source>
        <translation>占位符</translation>
    </message>
    <message>
        <source>Value</source>
        <translation>内容</translation>
    </message>
    <message>
        <source>Spellings</source>
        <translation>各种写法</translation>
    </message>
    <message>
        <source>Merge</source>
        <translation>合并</translation>
    </message>
    <message>
        <source>Split off</source>
        <translation>拆分</translation>
    </message>
    <message>
        <source>Uses: {uses:,} · Last: {time}</source>
        <translation>使用 {uses:,} 次 · 最近：{time}</translation>
    </message>
    <message>
        <source>Told roughly as: {fact}</source>
        <translation>模糊表述：{fact}</translation>
    </message>
    <message>
        <source>Select several names to merge them into one person.</source>
        <translation>选中多个姓名，可合并为同一个人。</translation>
    </message>
    <message>
        <source>Merged. From now on they share a number.</source>
        <translation>已合并。今后它们共用一个编号。</translation>
    </message>
    <message>
        <source>Split. What was sent before still restores.</source>
        <translation>已拆分。之前发送的内容仍可还原。</translation>
    </message>
    <message>
        <source>Uses</source>
        <translation>次数</translation>
    </message>
    <message>
        <source>Vault entries</source>
        <translation>保险库条目</translation>
    </message>
    <message>
        <source>Reading the vault…</source>
        <translation>正在读取保险库…</translation>
    </message>
    <message>
        <source>Bring back expired values: {count:,}</source>
        <translation>找回过期的值：{count:,}</translation>
    </message>
    <message>
        <source>Everyone</source>
        <translation>所有用户</translation>
    </message>
    <message>
        <source>No entry matches.</source>
        <translation>没有匹配的条目。</translation>
    </message>
    <message>
        <source>Details that you mask are kept here.</source>
        <translation>你脱敏过的信息会保存在这里。</translation>
    </message>
    <message>
        <source>Showing {shown:,} of {all:,}</source>
        <translation>显示 {shown:,} 条，共 {all:,} 条</translation>
    </message>
    <message>
        <source>The expired values are back.</source>
        <translation>过期的值已找回。</translation>
    </message>
    <message>
        <source>Also delete the memories and chats that hold them: {count:,}</source>
        <translation>同时删除含有它们的记忆和对话：{count:,}</translation>
    </message>
    <message>
        <source>Also clear the conversation, which holds them</source>
        <translation>同时清除含有它们的对话</translation>
    </message>
    <message>
        <source>Hide</source>
        <translation>隐藏</translation>
    </message>
    <message>
        <source>Rough</source>
        <translation>模糊</translation>
    </message>
    <message>
        <source>Show</source>
        <translation>显示</translation>
    </message>
    <message>
        <source>What the AI may know</source>
        <translation>AI 可以知道的内容</translation>
    </message>
    <message>
        <source>What the AI may know, such as “50s”</source>
        <translation>AI 可以知道的内容，如“50多岁”</translation>
    </message>
    <message>
        <source>The cloud&apos;s copies of these placeholders can then never be restored. Entries to delete: {count:,}</source>
        <translation>云端保存的这些占位符将永远无法还原。将删除 {count:,} 个条目。</translation>
    </message>
    <message>
        <source>Deleted.</source>
        <translation>已删除。</translation>
    </message>
    <message>
        <source>That request is no longer waiting. Nothing was sent.</source>
        <translation>该请求已不再等待，什么都没有发出。</translation>
    </message>
    <message>
        <source>{client} is waiting for your approval.</source>
        <translation>{client} 正在等你批准。</translation>
    </message>
    <message>
        <source>A privacy budget is used up. See the Memory screen.</source>
        <translation>有一项隐私预算已用完，请查看“记忆”页面。</translation>
    </message>
    <message>
        <source>A privacy budget is running low. See the Memory screen.</source>
        <translation>有一项隐私预算快用完了，请查看“记忆”页面。</translation>
    </message>
    <message>
        <source>As the system</source>
        <translation>跟随系统</translation>
    </message>
    <message>
        <source>Light</source>
        <translation>浅色</translation>
    </message>
    <message>
        <source>Dark</source>
        <translation>深色</translation>
    </message>
    <message>
        <source>Equal shares</source>
        <translation>平均分配</translation>
    </message>
    <message>
        <source>By weight</source>
        <translation>按权重分配</translation>
    </message>
    <message>
        <source>Less for each new value</source>
        <translation>逐次递减</translation>
    </message>
    <message>
        <source>Use a placeholder</source>
        <translation>改用占位符</translation>
    </message>
    <message>
        <source>Refuse the message</source>
        <translation>拒绝该消息</translation>
    </message>
    <message>
        <source>Release a random value</source>
        <translation>发布随机值</translation>
    </message>
    <message>
        <source>Budget for each person (ε)</source>
        <translation>每位用户的预算（ε）</translation>
    </message>
    <message>
        <source>Appearance</source>
        <translation>外观</translation>
    </message>
    <message>
        <source>Theme</source>
        <translation>主题</translation>
    </message>
    <message>
        <source>A smaller budget means more noise.</source>
        <translation>预算越小，噪声越大。</translation>
    </message>
    <message>
        <source>Sharing it out</source>
        <translation>分配方式</translation>
    </message>
    <message>
        <source>When it is used up</source>
        <translation>预算用完时</translation>
    </message>
    <message>
        <source>Ask me when the detector is in doubt</source>
        <translation>检测器拿不准时先问我</translation>
    </message>
    <message>
        <source>API key</source>
        <translation>API 密钥</translation>
    </message>
    <message>
        <source>Remove</source>
        <translation>移除</translation>
    </message>
    <message>
        <source>Kept encrypted in the vault.</source>
        <translation>加密保存在保险库中。</translation>
    </message>
    <message>
        <source>Saved. Paste another to replace it.</source>
        <translation>已保存。粘贴新密钥即可替换。</translation>
    </message>
    <message>
        <source>Paste the key</source>
        <translation>粘贴密钥</translation>
    </message>
    <message>
        <source>The key is saved.</source>
        <translation>密钥已保存。</translation>
    </message>
    <message>
        <source>Tastes, habits and style, such as “likes science fiction”.</source>
        <translation>喜好、习惯和风格，例如“喜欢科幻小说”。</translation>
    </message>
    <message>
        <source>Names, phone numbers, emails, addresses and employers.</source>
        <translation>姓名、电话、邮箱、地址和工作单位。</translation>
    </message>
    <message>
        <source>Health, money, ID numbers, whereabouts and beliefs.</source>
        <translation>健康、财务、证件号码、行踪和信仰。</translation>
    </message>
    <message>
        <source>Passwords, one-time codes, API keys and business secrets.</source>
        <translation>密码、验证码、API 密钥和商业机密。</translation>
    </message>
    <message>
        <source>Add an exception</source>
        <translation>添加例外</translation>
    </message>
    <message>
        <source>Choose a type</source>
        <translation>选择类型</translation>
    </message>
    <message>
        <source>By type: &lt;Email_1&gt;</source>
        <translation>按类型：&lt;Email_1&gt;</translation>
    </message>
    <message>
        <source>Generic: &lt;Privacy_1&gt;</source>
        <translation>通用：&lt;Privacy_1&gt;</translation>
    </message>
    <message>
        <source>None: remove the detail</source>
        <translation>不用占位符，直接删去</translation>
    </message>
    <message>
        <source>Remember for a day</source>
        <translation>记住一天</translation>
    </message>
    <message>
        <source>Remember until I lock or quit</source>
        <translation>锁定或退出前暂时记住</translation>
    </message>
    <message>
        <source>Keep them, encrypted</source>
        <translation>加密保存</translation>
    </message>
    <message>
        <source>Low</source>
        <translation>低</translation>
    </message>
    <message>
        <source>Normal</source>
        <translation>标准</translation>
    </message>
    <message>
        <source>High</source>
        <translation>高</translation>
    </message>
    <message>
        <source>Treat one type differently from its level.</source>
        <translation>让某一类型不跟随它所在级别的设置。</translation>
    </message>
    <message>
        <source>Levels to mask</source>
        <translation>要脱敏的级别</translation>
    </message>
    <message>
        <source>How to mask</source>
        <translation>脱敏方式</translation>
    </message>
    <message>
        <source>What each text starts with.</source>
        <translation>每段新文本默认使用的用途。</translation>
    </message>
    <message>
        <source>Ask the AI to keep placeholders</source>
        <translation>提醒 AI 保留占位符</translation>
    </message>
    <message>
        <source>Adds a sentence to copied text.</source>
        <translation>在复制的文本末尾加一句话。</translation>
    </message>
    <message>
        <source>Placeholders</source>
        <translation>占位符</translation>
    </message>
    <message>
        <source>A type helps the AI answer well.</source>
        <translation>带上类型，AI 能回答得更好。</translation>
    </message>
    <message>
        <source>Credentials</source>
        <translation>凭据</translation>
    </message>
    <message>
        <source>Passwords, codes and keys.</source>
        <translation>密码、验证码和密钥。</translation>
    </message>
    <message>
        <source>Sensitivity</source>
        <translation>灵敏度</translation>
    </message>
    <message>
        <source>Higher finds more, and errs more.</source>
        <translation>越高发现得越多，误报也越多。</translation>
    </message>
    <message>
        <source>Exceptions by type</source>
        <translation>按类型设置例外</translation>
    </message>
    <message>
        <source>Let credentials out unmasked?</source>
        <translation>不再对凭据脱敏？</translation>
    </message>
    <message>
        <source>Connected tools and commands will send passwords, codes or keys as they are, without asking.</source>
        <translation>已连接的工具和命令将直接发送密码、验证码或密钥，不再询问。</translation>
    </message>
    <message>
        <source>Stop masking them</source>
        <translation>停止脱敏</translation>
    </message>
    <message>
        <source>Allow…</source>
        <translation>允许…</translation>
    </message>
    <message>
        <source>Such as llama.cpp or Ollama. It sees your text unmasked, and is used in place of a file.</source>
        <translation>例如 llama.cpp 或 Ollama。它会看到未脱敏的原文，并取代模型文件。</translation>
    </message>
    <message>
        <source>Base URL</source>
        <translation>接口地址</translation>
    </message>
    <message>
        <source>Or a model server</source>
        <translation>或使用模型服务器</translation>
    </message>
    <message>
        <source>Model</source>
        <translation>模型</translation>
    </message>
    <message>
        <source>Advanced</source>
        <translation>高级</translation>
    </message>
    <message>
        <source>Prompt file</source>
        <translation>提示词文件</translation>
    </message>
    <message>
        <source>Used in place of MemVeil&apos;s own prompt.</source>
        <translation>用来取代 MemVeil 自带的提示词。</translation>
    </message>
    <message>
        <source>Time limit</source>
        <translation>时间上限</translation>
    </message>
    <message>
        <source>seconds</source>
        <translation>秒</translation>
    </message>
    <message>
        <source>Context size</source>
        <translation>上下文长度</translation>
    </message>
    <message>
        <source>Threads</source>
        <translation>线程数</translation>
    </message>
    <message>
        <source>Automatic</source>
        <translation>自动</translation>
    </message>
    <message>
        <source>Layers on the GPU</source>
        <translation>GPU 层数</translation>
    </message>
    <message>
        <source>Ready</source>
        <translation>可用</translation>
    </message>
    <message>
        <source>Partly downloaded</source>
        <translation>未下载完</translation>
    </message>
    <message>
        <source>Missing</source>
        <translation>文件缺失</translation>
    </message>
    <message>
        <source>Size</source>
        <translation>大小</translation>
    </message>
    <message>
        <source>State</source>
        <translation>状态</translation>
    </message>
    <message>
        <source>In use</source>
        <translation>使用中</translation>
    </message>
    <message>
        <source>Models</source>
        <translation>模型</translation>
    </message>
    <message>
        <source>No model yet. MemVeil works without one.</source>
        <translation>还没有模型。没有它 MemVeil 也能工作。</translation>
    </message>
    <message>
        <source>Add a file…</source>
        <translation>添加文件…</translation>
    </message>
    <message>
        <source>Add a GGUF model</source>
        <translation>添加 GGUF 模型</translation>
    </message>
    <message>
        <source>Download…</source>
        <translation>下载…</translation>
    </message>
    <message>
        <source>Use</source>
        <translation>使用</translation>
    </message>
    <message>
        <source>Use no model</source>
        <translation>不使用模型</translation>
    </message>
    <message>
        <source>Remove…</source>
        <translation>移除…</translation>
    </message>
    <message>
        <source>A local language model can read each text after the built-in detector. It is slow, and can find more.</source>
        <translation>本地语言模型可以在内置检测器之后再读一遍。它较慢，但可能找到更多隐私信息。</translation>
    </message>
    <message>
        <source>{host} is another computer. It is sent nothing until you allow it.</source>
        <translation>{host} 是另一台计算机。在你允许之前，不会向它发送任何内容。</translation>
    </message>
    <message>
        <source>Send unmasked text to {host}?</source>
        <translation>要把未脱敏的文字发给 {host} 吗？</translation>
    </message>
    <message>
        <source>Everything that you check goes there before it is masked.</source>
        <translation>你检查的所有内容都会在脱敏之前发到那里。</translation>
    </message>
    <message>
        <source>Allow</source>
        <translation>允许</translation>
    </message>
    <message>
        <source>Its downloaded file is deleted.</source>
        <translation>已下载的文件将被删除。</translation>
    </message>
    <message>
        <source>Your file stays where it is.</source>
        <translation>你的文件会留在原处。</translation>
    </message>
    <message>
        <source>Remove {name}?</source>
        <translation>要移除 {name} 吗？</translation>
    </message>
    <message>
        <source>Repository</source>
        <translation>仓库</translation>
    </message>
    <message>
        <source>File name</source>
        <translation>文件名</translation>
    </message>
    <message>
        <source>Name a repository and a GGUF file on Hugging Face. A download that stopped goes on where it was.</source>
        <translation>请填写 Hugging Face 上的仓库和 GGUF 文件名。中断的下载会从断点继续。</translation>
    </message>
    <message>
        <source>Download a model</source>
        <translation>下载模型</translation>
    </message>
    <message>
        <source>Download</source>
        <translation>下载</translation>
    </message>
    <message>
        <source>Added {name}.</source>
        <translation>已添加 {name}。</translation>
    </message>
    <message>
        <source>Time to approve a request</source>
        <translation>审批时限</translation>
    </message>
    <message>
        <source>Provider</source>
        <translation>服务商</translation>
    </message>
    <message>
        <source>Use the usual one</source>
        <translation>使用默认地址</translation>
    </message>
    <message>
        <source>Test the connection</source>
        <translation>测试连接</translation>
    </message>
    <message>
        <source>Remove the provider</source>
        <translation>移除服务商</translation>
    </message>
    <message>
        <source>Ctrl+C copies a name.</source>
        <translation>按 Ctrl+C 复制名称。</translation>
    </message>
    <message>
        <source>A key is sent only to the address that it was given for.</source>
        <translation>密钥只会发往填写它时的地址。</translation>
    </message>
    <message>
        <source>Remove {provider}?</source>
        <translation>移除 {provider}？</translation>
    </message>
    <message>
        <source>Its key is forgotten, and its clients are refused until they pick another provider.</source>
        <translation>它的密钥会被删除，使用它的客户端在改选服务商之前会被拒绝。</translation>
    </message>
    <message>
        <source>It works. Models on offer: {count}</source>
        <translation>连接正常。可用模型：{count} 个</translation>
    </message>
    <message>
        <source>Asking…</source>
        <translation>正在连接…</translation>
    </message>
    <message>
        <source>Add a provider…</source>
        <translation>添加服务商…</translation>
    </message>
    <message>
        <source>Short name</source>
        <translation>名称</translation>
    </message>
    <message>
        <source>Its models</source>
        <translation>可用模型</translation>
    </message>
    <message>
        <source>Its name, as the provider spells it.</source>
        <translation>模型名称，以服务商的写法为准。</translation>
    </message>
    <message>
        <source>Test the provider&apos;s connection to list them.</source>
        <translation>测试该服务商的连接后即可列出。</translation>
    </message>
    <message>
        <source>Run the endpoint</source>
        <translation>运行端点</translation>
    </message>
    <message>
        <source>Only this computer can reach it.</source>
        <translation>只有本机能够访问。</translation>
    </message>
    <message>
        <source>Port</source>
        <translation>端口</translation>
    </message>
    <message>
        <source>After that, it is refused.</source>
        <translation>超时的请求会被拒绝。</translation>
    </message>
    <message>
        <source>Ask the model to keep placeholders as they are</source>
        <translation>要求模型原样保留占位符</translation>
    </message>
    <message>
        <source>Another</source>
        <translation>其他</translation>
    </message>
    <message>
        <source>Protocol</source>
        <translation>协议</translation>
    </message>
    <message>
        <source>There is a provider of that name already.</source>
        <translation>已有同名的服务商。</translation>
    </message>
    <message>
        <source>Add a provider</source>
        <translation>添加服务商</translation>
    </message>
    <message>
        <source>You give it its key next.</source>
        <translation>接下来再填写它的密钥。</translation>
    </message>
    <message>
        <source>Masking</source>
        <translation>脱敏</translation>
    </message>
    <message>
        <source>Term lists</source>
        <translation>词表</translation>
    </message>
    <message>
        <source>Providers</source>
        <translation>服务商</translation>
    </message>
    <message>
        <source>Local model</source>
        <translation>本地模型</translation>
    </message>
    <message>
        <source>Security</source>
        <translation>安全</translation>
    </message>
    <message>
        <source>General</source>
        <translation>通用</translation>
    </message>
    <message>
        <source>Settings</source>
        <translation>设置</translation>
    </message>
    <message>
        <source>Changes apply at once, also to connected tools.</source>
        <translation>更改立即生效，对已连接的工具也一样。</translation>
    </message>
    <message>
        <source>Lock when unused for</source>
        <translation>闲置多久后锁定</translation>
    </message>
    <message>
        <source>minutes</source>
        <translation>分钟</translation>
    </message>
    <message>
        <source>Clear copied values after</source>
        <translation>复制的内容多久后清除</translation>
    </message>
    <message>
        <source>Set a passphrase…</source>
        <translation>设置口令…</translation>
    </message>
    <message>
        <source>Replace the keys…</source>
        <translation>更换密钥…</translation>
    </message>
    <message>
        <source>Make a new key…</source>
        <translation>生成新密钥…</translation>
    </message>
    <message>
        <source>days</source>
        <translation>天</translation>
    </message>
    <message>
        <source>Check</source>
        <translation>检查</translation>
    </message>
    <message>
        <source>Wipe…</source>
        <translation>清空…</translation>
    </message>
    <message>
        <source>That folder is out of reach. Backups go to MemVeil&apos;s own meanwhile.</source>
        <translation>无法访问该文件夹。备份暂时存入 MemVeil 自己的文件夹。</translation>
    </message>
    <message>
        <source>Choose a folder…</source>
        <translation>选择文件夹…</translation>
    </message>
    <message>
        <source>Reset</source>
        <translation>恢复默认</translation>
    </message>
    <message>
        <source>Locking</source>
        <translation>锁定</translation>
    </message>
    <message>
        <source>In minutes. A lock clears the screen and the keys.</source>
        <translation>以分钟计。锁定会清空界面，并丢弃内存中的密钥。</translation>
    </message>
    <message>
        <source>Masked text stays on the clipboard.</source>
        <translation>脱敏后的文字会留在剪贴板里。</translation>
    </message>
    <message>
        <source>Ways into the vault</source>
        <translation>解锁方式</translation>
    </message>
    <message>
        <source>Passphrase</source>
        <translation>口令</translation>
    </message>
    <message>
        <source>A new one replaces the old one.</source>
        <translation>新口令会取代旧口令。</translation>
    </message>
    <message>
        <source>For when the passphrase or keyring is lost.</source>
        <translation>忘记口令或丢失钥匙串时使用。</translation>
    </message>
    <message>
        <source>Whoever is logged in here can then unlock.</source>
        <translation>登录本机此账户的人都能解锁。</translation>
    </message>
    <message>
        <source>After a leak</source>
        <translation>泄露之后</translation>
    </message>
    <message>
        <source>If someone may know your passphrase or recovery key.</source>
        <translation>如果别人可能知道了你的口令或恢复密钥。</translation>
    </message>
    <message>
        <source>Backups</source>
        <translation>备份</translation>
    </message>
    <message>
        <source>Daily backups</source>
        <translation>每日备份</translation>
    </message>
    <message>
        <source>The last five days are kept. A folder on another disk survives the loss of this one.</source>
        <translation>保留最近五天的备份。选另一块磁盘上的文件夹，本盘损坏时备份仍在。</translation>
    </message>
    <message>
        <source>Delete entries that go unused for</source>
        <translation>条目闲置多久后删除</translation>
    </message>
    <message>
        <source>Upkeep</source>
        <translation>维护</translation>
    </message>
    <message>
        <source>Check the vault</source>
        <translation>检查保险库</translation>
    </message>
    <message>
        <source>Reads every entry, and changes nothing.</source>
        <translation>读取每个条目，不做任何改动。</translation>
    </message>
    <message>
        <source>Folder for backups</source>
        <translation>备份文件夹</translation>
    </message>
    <message>
        <source>MemVeil&apos;s own folder</source>
        <translation>MemVeil 自己的文件夹</translation>
    </message>
    <message>
        <source>The old one then opens only earlier backups. If someone else may have it, replace all keys instead.</source>
        <translation>之后旧密钥只能打开较早的备份。如果别人可能持有它，请改为更换全部密钥。</translation>
    </message>
    <message>
        <source>Wipe the vault</source>
        <translation>清空保险库</translation>
    </message>
    <message>
        <source>Deletes all entries, terms, memories and provider keys.</source>
        <translation>删除所有条目、词表、记忆和服务商密钥。</translation>
    </message>
    <message>
        <source>The passphrase is set.</source>
        <translation>口令已设置。</translation>
    </message>
    <message>
        <source>Backups that you made before still open with the old one.</source>
        <translation>以前的备份仍需用旧口令打开。</translation>
    </message>
    <message>
        <source>You unlocked with the recovery key. Choose a new passphrase for next time.</source>
        <translation>你是用恢复密钥解锁的。请设一个新口令，供下次使用。</translation>
    </message>
    <message>
        <source>Set a passphrase</source>
        <translation>设置口令</translation>
    </message>
    <message>
        <source>You choose a new passphrase and get a new recovery key. Placeholders, clients and budgets stay. MemVeil deletes its own older copies. Backups that you made still open with the old passphrase.</source>
        <translation>你将设置新口令，并得到新的恢复密钥。占位符、客户端和预算保持不变。MemVeil 会删除它自己留下的旧副本。你手动做的备份仍可用旧口令打开。</translation>
    </message>
    <message>
        <source>Replace all keys?</source>
        <translation>更换所有密钥？</translation>
    </message>
    <message>
        <source>Replace the keys</source>
        <translation>更换密钥</translation>
    </message>
    <message>
        <source>Replacing the keys…</source>
        <translation>正在更换密钥…</translation>
    </message>
    <message>
        <source>Everything is encrypted anew.</source>
        <translation>所有内容都将重新加密。</translation>
    </message>
    <message>
        <source>The passphrase is set. The keyring took no new key, so it no longer unlocks the vault.</source>
        <translation>口令已设置。钥匙串未能保存新密钥，因此不能再用它解锁保险库。</translation>
    </message>
    <message>
        <source>Make a new recovery key?</source>
        <translation>要生成新的恢复密钥吗？</translation>
    </message>
    <message>
        <source>Make a new key</source>
        <translation>生成新密钥</translation>
    </message>
    <message>
        <source>Delete {level} entries after {days:g} days?</source>
        <translation>要删除闲置超过 {days:g} 天的 {level} 条目吗？</translation>
    </message>
    <message>
        <source>It applies to older entries too. The cloud&apos;s copies of their placeholders can then never be restored.</source>
        <translation>这也适用于已有的条目。云端保存的相应占位符将永远无法还原。</translation>
    </message>
    <message>
        <source>The vault is sound. Entries: {count:,}</source>
        <translation>保险库完好，共 {count:,} 个条目。</translation>
    </message>
    <message>
        <source>Repairing keeps what is sound, and fills gaps from the daily backups. Unreadable entries: {count:,}</source>
        <translation>修复会保留完好的内容，并用每日备份补齐缺失部分。无法读取的条目：{count:,}</translation>
    </message>
    <message>
        <source>A term may be lost. Look over your term lists before you mask.</source>
        <translation>可能丢失了词条。脱敏前请检查你的词条列表。</translation>
    </message>
    <message>
        <source>A damaged mark counts as “never release”, and a damaged budget as spent.</source>
        <translation>损坏的标记按“从不发布”处理，损坏的预算按已用完处理。</translation>
    </message>
    <message>
        <source>Repaired.</source>
        <translation>已修复。</translation>
    </message>
    <message>
        <source>The vault is damaged</source>
        <translation>保险库已损坏</translation>
    </message>
    <message>
        <source>Repair</source>
        <translation>修复</translation>
    </message>
    <message>
        <source>The vault is wiped.</source>
        <translation>保险库已清空。</translation>
    </message>
    <message>
        <source>No placeholder that the cloud holds can ever be restored again.</source>
        <translation>云端保存的所有占位符都将永远无法还原。</translation>
    </message>
    <message>
        <source>Wipe the vault?</source>
        <translation>要清空保险库吗？</translation>
    </message>
    <message>
        <source>Wipe</source>
        <translation>清空</translation>
    </message>
    <message>
        <source>Always mask (pattern)</source>
        <translation>总是脱敏（正则表达式）</translation>
    </message>
    <message>
        <source>A word or phrase, such as your name</source>
        <translation>一个词或短语，比如你的姓名</translation>
    </message>
    <message>
        <source>Rule</source>
        <translation>规则</translation>
    </message>
    <message>
        <source>Term</source>
        <translation>词条</translation>
    </message>
    <message>
        <source>No terms yet.</source>
        <translation>还没有词条。</translation>
    </message>
    <message>
        <source>Terms match in any case, and are kept encrypted in the vault.</source>
        <translation>词条不区分大小写，并加密保存在保险库中。</translation>
    </message>
    <message>
        <source>Learned from your reviews</source>
        <translation>从你的审核中学到的</translation>
    </message>
    <message>
        <source>Values that you untick are listed here.</source>
        <translation>你取消勾选的内容会列在这里。</translation>
    </message>
    <message>
        <source>Forget</source>
        <translation>忘记</translation>
    </message>
    <message>
        <source>These start unticked in a review. Where nobody reviews, they are still masked.</source>
        <translation>这些内容在审核时默认不勾选。没有人审核时，仍会被脱敏。</translation>
    </message>
    <message>
        <source>Open MemVeil</source>
        <translation>打开 MemVeil</translation>
    </message>
    <message>
        <source>Mask clipboard</source>
        <translation>脱敏剪贴板</translation>
    </message>
    <message>
        <source>Restore clipboard</source>
        <translation>还原剪贴板</translation>
    </message>
    <message>
        <source>1. Paste a message, or drop a file.</source>
        <translation>1. 粘贴消息，或拖入文件。</translation>
    </message>
    <message>
        <source>2. Check the details that were found.</source>
        <translation>2. 核对找到的隐私信息。</translation>
    </message>
    <message>
        <source>3. Approve, and paste the masked text into your AI.</source>
        <translation>3. 批准后，把脱敏的文字粘贴给 AI。</translation>
    </message>
    <message>
        <source>4. Paste the reply into Restore.</source>
        <translation>4. 把回复粘贴到“还原”。</translation>
    </message>
    <message>
        <source>Go to the list of details</source>
        <translation>跳到隐私信息列表</translation>
    </message>
    <message>
        <source>Tick or untick a detail</source>
        <translation>勾选或取消勾选一项</translation>
    </message>
    <message>
        <source>Change a detail&apos;s type</source>
        <translation>更改一项的类型</translation>
    </message>
    <message>
        <source>Lock</source>
        <translation>锁定</translation>
    </message>
    <message>
        <source>Quit</source>
        <translation>退出</translation>
    </message>
    <message>
        <source>Help</source>
        <translation>帮助</translation>
    </message>
    <message>
        <source>How to use MemVeil, and what it is.</source>
        <translation>MemVeil 的用法和简介。</translation>
    </message>
    <message>
        <source>MemVeil can miss a detail, so read what will leave. Select whatever it missed, and mask that too.</source>
        <translation>MemVeil 可能有遗漏，请读一遍将要发出的内容。如有遗漏，选中后即可脱敏。</translation>
    </message>
    <message>
        <source>A purpose, such as Health, shows the AI what the answer needs and hides who you are.</source>
        <translation>选择“健康”等用途后，AI 能看到回答所需的内容，你的身份信息仍会隐藏。</translation>
    </message>
    <message>
        <source>Mask and restore</source>
        <translation>脱敏与还原</translation>
    </message>
    <message>
        <source>The browser extension masks on chat sites. Coding agents and other tools connect as clients.</source>
        <translation>浏览器扩展可在聊天网站上脱敏。编程智能体和其他工具以客户端的方式接入。</translation>
    </message>
    <message>
        <source>In other programs</source>
        <translation>在其他程序中使用</translation>
    </message>
    <message>
        <source>Keys</source>
        <translation>快捷键</translation>
    </message>
    <message>
        <source>Point at a button to see its key.</source>
        <translation>把指针停在按钮上，可以看到它的快捷键。</translation>
    </message>
    <message>
        <source>Free software under the Apache License 2.0, with no warranty. It uses Qt and PySide6 under the LGPL 3. The file NOTICE credits its models and other libraries.</source>
        <translation>本软件是按 Apache License 2.0 发布的自由软件，不提供任何担保。它按 LGPL 3 使用 Qt 和 PySide6。所用模型和其他库见 NOTICE 文件。</translation>
    </message>
    <message>
        <source>It sends no telemetry, and connects only to the providers and downloads that you set up.</source>
        <translation>它不发送遥测数据，只连接你自己设置的服务商和下载地址。</translation>
    </message>
    <message>
        <source>About MemVeil {version}</source>
        <translation>关于 MemVeil {version}</translation>
    </message>
    <message>
        <source>{mask} masks what you have selected or copied, and {restore} shows a copied reply restored.</source>
        <translation>按 {mask} 可脱敏选中或复制的文字，按 {restore} 可查看所复制回复的还原结果。</translation>
    </message>
    <message>
        <source>A hotkey can mask what you have selected or copied, and another can restore a reply.</source>
        <translation>可以用一个全局快捷键脱敏选中或复制的文字，用另一个还原回复。</translation>
    </message>
    <message>
        <source>Progress</source>
        <translation>进度</translation>
    </message>
    <message>
        <source>Dismiss</source>
        <translation>关闭提示</translation>
    </message>
    <message>
        <source>Locking discards the text that you have not approved yet.</source>
        <translation>锁定会丢弃尚未批准的文本。</translation>
    </message>
    <message>
        <source>Lock, and lose your draft?</source>
        <translation>锁定并丢弃草稿？</translation>
    </message>
    <message>
        <source>The clipboard is not masked yet. Check the text, then approve it.</source>
        <translation>剪贴板尚未脱敏。请检查文本，然后批准。</translation>
    </message>
    <message>
        <source>MemVeil keeps running here. Quit it from this icon&apos;s menu.</source>
        <translation>MemVeil 仍在这里运行，可从此图标的菜单退出。</translation>
    </message>
    <message>
        <source>Hides everything private.</source>
        <translation>隐藏所有隐私信息。</translation>
    </message>
    <message>
        <source>Hides everything private. The AI can tell which names are one person.</source>
        <translation>隐藏所有隐私信息。AI 能看出哪些称呼指同一个人。</translation>
    </message>
    <message>
        <source>Shows conditions, drugs and results. Age, place and dates are rough.</source>
        <translation>显示病情、用药和检查结果。年龄、地点和日期只给大致范围。</translation>
    </message>
    <message>
        <source>Shows amounts and rates. Age, place and dates are rough.</source>
        <translation>显示金额和利率。年龄、地点和日期只给大致范围。</translation>
    </message>
    <message>
        <source>Shows products, projects and paths.</source>
        <translation>显示产品名、项目名和路径。</translation>
    </message>
    <message>
        <source>Show health details</source>
        <translation>显示健康信息</translation>
    </message>
    <message>
        <source>Show amounts</source>
        <translation>显示金额</translation>
    </message>
    <message>
        <source>Show projects and paths</source>
        <translation>显示项目和路径</translation>
    </message>
    <message>
        <source>a town</source>
        <translation>城市</translation>
    </message>
    <message>
        <source>an age</source>
        <translation>年龄</translation>
    </message>
    <message>
        <source>a job</source>
        <translation>职业</translation>
    </message>
    <message>
        <source>health details</source>
        <translation>健康信息</translation>
    </message>
    <message>
        <source>Together, these could still identify someone: {clues}</source>
        <translation>这些信息合在一起，仍可能让人认出当事人：{clues}</translation>
    </message>
    <message>
        <source>, </source>
        <translation>、</translation>
    </message>
    <message>
        <source>Purpose</source>
        <translation>用途</translation>
    </message>
    <message>
        <source>The answer may depend on what is hidden.</source>
        <translation>回答可能需要用到被隐藏的内容。</translation>
    </message>
    <message>
        <source>Keep someone&apos;s details apart</source>
        <translation>单独保存某人的信息</translation>
    </message>
    <message>
        <source>Me</source>
        <translation>我自己</translation>
    </message>
    <message>
        <source>My details</source>
        <translation>我的信息</translation>
    </message>
    <message>
        <source>Someone else&apos;s…</source>
        <translation>其他人的…</translation>
    </message>
    <message>
        <source>A client&apos;s or a case&apos;s name</source>
        <translation>客户或案件的名称</translation>
    </message>
    <message>
        <source>Their placeholders restore only while their name is chosen here.</source>
        <translation>只有在这里选中此人时，其占位符才会还原。</translation>
    </message>
    <message>
        <source>Type a name.</source>
        <translation>请输入名称。</translation>
    </message>
    <message>
        <source>What is masked has changed elsewhere. Check the text again, then approve.</source>
        <translation>脱敏规则已在别处更改。请重新检查文本后再批准。</translation>
    </message>
    <message>
        <source>Column {number}</source>
        <translation>第 {number} 列</translation>
    </message>
    <message>
        <source>Mask the column {name}</source>
        <translation>对“{name}”列脱敏</translation>
    </message>
    <message>
        <source>Type of the column {name}</source>
        <translation>“{name}”列的类型</translation>
    </message>
    <message>
        <source>{count} masked</source>
        <translation>已脱敏 {count} 处</translation>
    </message>
    <message>
        <source>Not masked</source>
        <translation>未脱敏</translation>
    </message>
    <message>
        <source>Table</source>
        <translation>表格</translation>
    </message>
    <message>
        <source>Page or picture</source>
        <translation>页面或图片</translation>
    </message>
    <message>
        <source>Previous</source>
        <translation>上一页</translation>
    </message>
    <message>
        <source>Next</source>
        <translation>下一页</translation>
    </message>
    <message>
        <source>Show as text</source>
        <translation>显示为文本</translation>
    </message>
    <message>
        <source>Keep this picture</source>
        <translation>保留这张图片</translation>
    </message>
    <message>
        <source>Drag to cover something. Click a box to take it off or put it back.</source>
        <translation>拖动即可遮盖。点击方框可取消或恢复遮盖。</translation>
    </message>
    <message>
        <source>Picture {number} of {count}</source>
        <translation>第 {number} 张图片，共 {count} 张</translation>
    </message>
    <message>
        <source>Page {number} of {count}</source>
        <translation>第 {number} 页，共 {count} 页</translation>
    </message>
    <message>
        <source>Keep this page&apos;s pictures</source>
        <translation>保留本页的图片</translation>
    </message>
    <message>
        <source>Show as table</source>
        <translation>显示为表格</translation>
    </message>
    <message>
        <source>Table {number}</source>
        <translation>表格 {number}</translation>
    </message>
    <message>
        <source>Drag me to your AI</source>
        <translation>拖到你的 AI</translation>
    </message>
    <message>
        <source>Approve to drag</source>
        <translation>批准后拖出</translation>
    </message>
    <message>
        <source>Show pages</source>
        <translation>显示页面</translation>
    </message>
    <message>
        <source>Show pictures</source>
        <translation>显示图片</translation>
    </message>
    <message>
        <source>Macros and scripts cannot be checked, and are removed.</source>
        <translation>宏和脚本无法检查，将被移除。</translation>
    </message>
    <message>
        <source>Embedded objects and files cannot be checked, and are removed.</source>
        <translation>嵌入的对象和文件无法检查，将被移除。</translation>
    </message>
    <message>
        <source>Sound and video cannot be checked, and are removed.</source>
        <translation>音频和视频无法检查，将被移除。</translation>
    </message>
    <message>
        <source>Links to other files and data sources are removed. The values that they gave stay.</source>
        <translation>指向其他文件和数据源的链接将被移除，已取得的值会保留。</translation>
    </message>
    <message>
        <source>Pivot tables keep a copy of their data, so they become plain cells.</source>
        <translation>数据透视表存有数据副本，因此将转为普通单元格。</translation>
    </message>
    <message>
        <source>A part of a kind that MemVeil does not read is removed.</source>
        <translation>MemVeil 无法读取的部分将被移除。</translation>
    </message>
    <message>
        <source>A picture in a format that MemVeil does not read is left out.</source>
        <translation>MemVeil 无法读取其格式的图片将被略去。</translation>
    </message>
    <message>
        <source>Some pictures are left out. To keep one, look at it and turn its switch on.</source>
        <translation>部分图片将被略去。如需保留，请查看该图片并打开其开关。</translation>
    </message>
    <message>
        <source>Faces, handwriting and barcodes are not found: draw a box over them.</source>
        <translation>人脸、手写内容和条码无法识别，请画框遮盖。</translation>
    </message>
    <message>
        <source>Writing in a picture or scan that could not be read is hidden.</source>
        <translation>图片或扫描件中无法辨认的文字已被遮盖。</translation>
    </message>
    <message>
        <source>An attachment that MemVeil cannot read is removed.</source>
        <translation>MemVeil 无法读取的附件将被移除。</translation>
    </message>
    <message>
        <source>Some formulas depend on masked cells. They compute again once restored.</source>
        <translation>部分公式依赖已脱敏的单元格，还原后会重新计算。</translation>
    </message>
    <message>
        <source>Results that were computed from placeholders are left out. The workbook computes them anew.</source>
        <translation>由占位符算出的结果已略去，工作簿会重新计算。</translation>
    </message>
    <message>
        <source>A sheet&apos;s new name would not be valid, so it is shortened.</source>
        <translation>工作表的新名称无效，因此已缩短。</translation>
    </message>
    <message>
        <source>A placeholder in a link, field, formula or script that could send its value on is not restored.</source>
        <translation>链接、域、公式或脚本中可能把值外发的占位符不会还原。</translation>
    </message>
    <message>
        <source>{most} of text</source>
        <translation>{most} 文本</translation>
    </message>
    <message>
        <source>{most} when unpacked</source>
        <translation>解压后 {most}</translation>
    </message>
    <message>
        <source>{most} of markup</source>
        <translation>{most} 标记内容</translation>
    </message>
    <message>
        <source>{most} of sheets when unpacked</source>
        <translation>工作表解压后 {most}</translation>
    </message>
    <message>
        <source>{most} tags</source>
        <translation>{most} 个标签</translation>
    </message>
    <message>
        <source>{most} parts</source>
        <translation>{most} 个部件</translation>
    </message>
    <message>
        <source>{most} pages and pictures</source>
        <translation>{most} 个页面和图片</translation>
    </message>
    <message>
        <source>{most} pixels in a picture</source>
        <translation>每张图片 {most} 像素</translation>
    </message>
    <message>
        <source>{most} files inside one another</source>
        <translation>{most} 层嵌套文件</translation>
    </message>
    <message>
        <source>MemVeil does not read files like {name}. Save it as {kinds} first.</source>
        <translation>MemVeil 无法读取 {name} 这类文件。请先另存为 {kinds}。</translation>
    </message>
    <message>
        <source>{name} is an archive. Take the files out of it first.</source>
        <translation>{name} 是压缩包。请先解压。</translation>
    </message>
    <message>
        <source>{name} is over the limit of {limit}. Split it.</source>
        <translation>{name} 超出上限（{limit}）。请先拆分。</translation>
    </message>
    <message>
        <source>{name} is damaged, or is not the kind of file that its name says.</source>
        <translation>{name} 已损坏，或实际类型与文件名不符。</translation>
    </message>
    <message>
        <source>{name} is locked with a password. Save a copy without one first.</source>
        <translation>{name} 设有密码。请先另存一份没有密码的副本。</translation>
    </message>
    <message>
        <source>A masked value could still be read in the copy of {name}, so it was not written.</source>
        <translation>{name} 的副本中仍能读到已脱敏的值，因此未写入。</translation>
    </message>
    <message>
        <source>Image, not loaded: {words}</source>
        <translation>图片（未加载）：{words}</translation>
    </message>
    <message>
        <source>Remembered.</source>
        <translation>已记住。</translation>
    </message>
    <message>
        <source>No</source>
        <translation>不用</translation>
    </message>
    <message>
        <source>From what you wrote in Chat: {count}</source>
        <translation>来自你在对话中写的内容：{count}</translation>
    </message>
    <message>
        <source>Private views</source>
        <translation>隐私视图</translation>
    </message>
    <message>
        <source>Your memories stay on this device, and you choose how much of them an AI learns.</source>
        <translation>你的记忆只保存在本机，AI 能知道多少由你决定。</translation>
    </message>
    <message>
        <source>Attached file</source>
        <translation>附件</translation>
    </message>
    <message>
        <source>Recalled memory</source>
        <translation>想起的记忆</translation>
    </message>
    <message>
        <source>Leave this out</source>
        <translation>不发送这一项</translation>
    </message>
    <message>
        <source>Files, as text: {count}</source>
        <translation>文件（以文字发送）：{count}</translation>
    </message>
    <message>
        <source>Told exactly: it is marked “No protection needed” under Details.</source>
        <translation>如实告知：它在“详情”中被标为无需保护。</translation>
    </message>
    <message>
        <source>Hidden: it is marked “Never release” under Details.</source>
        <translation>已隐藏：它在“详情”中被标为永不发布。</translation>
    </message>
    <message>
        <source>Right {right:.0%} of the time.</source>
        <translation>有 {right:.0%} 的概率是对的。</translation>
    </message>
    <message>
        <source>Hidden, as too little budget is left for it to be right often enough.</source>
        <translation>已隐藏：剩余预算太少，无法保证足够准确。</translation>
    </message>
    <message>
        <source>Hidden.</source>
        <translation>已隐藏。</translation>
    </message>
    <message>
        <source>Hidden. To pick it, switch another off or raise the budget in Settings.</source>
        <translation>已隐藏。要选它，请先关掉另一项，或在“设置”中提高预算。</translation>
    </message>
    <message>
        <source>An app with private memory can be told a few things roughly, such as “under 45”. They share one budget that never refills, so the fewer you pick, the more exact each can be.</source>
        <translation>使用隐私记忆的应用可以大致知道你的几件事，例如“45岁以下”。它们共用一份不会恢复的预算，所以选得越少，每一项就越精确。</translation>
    </message>
    <message>
        <source>Off, because something that it reads is marked “Never release” under Details.</source>
        <translation>已关闭：它要读取的某项内容在“详情”中被标为永不发布。</translation>
    </message>
    <message>
        <source>Off. An AI gets the same advice as for anyone.</source>
        <translation>已关闭。AI 只会得到对谁都一样的建议。</translation>
    </message>
    <message>
        <source>An AI is told: {guidance}</source>
        <translation>AI 得到的是：{guidance}</translation>
    </message>
    <message>
        <source>Its budget is used up. An AI gets the same advice as for anyone.</source>
        <translation>预算已用完。AI 只会得到对谁都一样的建议。</translation>
    </message>
    <message>
        <source>Not chosen yet: {choices}</source>
        <translation>尚未选择：{choices}</translation>
    </message>
    <message>
        <source>Gives the best match {right:.0%} of the time.</source>
        <translation>有 {right:.0%} 的概率给出最合适的一条。</translation>
    </message>
    <message>
        <source>Choose again…</source>
        <translation>重新选择…</translation>
    </message>
    <message>
        <source>Where you choose private views, in Chat or for a client, an AI gets none of your memories, only one line of advice for each topic. It is chosen at the topic&apos;s first request and then stays, so add memories first.</source>
        <translation>在对话中或为客户端选用隐私视图后，AI 拿不到你的任何记忆，每个话题只得到一句建议。这句建议在该话题第一次被问到时选定，之后不变，所以请先添加记忆。</translation>
    </message>
    <message>
        <source>The next request chooses from the memories that you have then. An AI can tell that you asked.</source>
        <translation>下一次请求会根据你那时的记忆重新选择。AI 能看出你要求过重选。</translation>
    </message>
    <message>
        <source>Choose again</source>
        <translation>重新选择</translation>
    </message>
    <message>
        <source>Its budget allows no new choice. Without this view, an AI gets the same advice as for anyone.</source>
        <translation>预算已不够再选一次。弃用后，AI 只会得到对谁都一样的建议。</translation>
    </message>
    <message>
        <source>Drop the view</source>
        <translation>弃用此视图</translation>
    </message>
    <message>
        <source>Each has a budget for what follows.</source>
        <translation>以下内容，每个人各有一份预算。</translation>
    </message>
    <message>
        <source>This needs a part that is not installed. Run: {command}</source>
        <translation>此功能需要的组件尚未安装。请运行：{command}</translation>
    </message>
    <message>
        <source>Choose another under Settings, Hotkeys.</source>
        <translation>请在“设置”的“全局快捷键”中另选一个。</translation>
    </message>
    <message>
        <source>{key} does nothing: another program has it, or this keyboard lacks it.</source>
        <translation>{key} 不起作用：它已被其他程序占用，或此键盘没有这个键。</translation>
    </message>
    <message>
        <source>Mask with MemVeil</source>
        <translation>用 MemVeil 脱敏</translation>
    </message>
    <message>
        <source>Restore with MemVeil</source>
        <translation>用 MemVeil 还原</translation>
    </message>
    <message>
        <source>Start at login, in the tray</source>
        <translation>登录时启动并留在托盘</translation>
    </message>
    <message>
        <source>They work in every program while MemVeil runs. Click a key, then press the new one.</source>
        <translation>MemVeil 运行时，它们在任何程序中都有效。点击一个快捷键，再按下新的组合。</translation>
    </message>
    <message>
        <source>This desktop gives no keys to programs. Add these commands to its own keyboard shortcuts.</source>
        <translation>此桌面不允许程序注册快捷键。请把这些命令添加到桌面自己的键盘快捷键中。</translation>
    </message>
    <message>
        <source>Hotkeys</source>
        <translation>全局快捷键</translation>
    </message>
    <message>
        <source>Mask the selection or the clipboard</source>
        <translation>脱敏所选文字或剪贴板</translation>
    </message>
    <message>
        <source>Return approves. Then paste.</source>
        <translation>按回车批准，然后粘贴。</translation>
    </message>
    <message>
        <source>Show a copied reply restored</source>
        <translation>还原并显示已复制的回复</translation>
    </message>
    <message>
        <source>Return copies it, and Esc closes it.</source>
        <translation>按回车复制，按 Esc 关闭。</translation>
    </message>
    <message>
        <source>Login</source>
        <translation>登录</translation>
    </message>
    <message>
        <source>A passphrase is asked for at first use.</source>
        <translation>如果设有口令，会在首次使用时询问。</translation>
    </message>
    <message>
        <source>Hold two of Ctrl, Alt and Shift with a letter or digit, or use F1 to F12.</source>
        <translation>请按住 Ctrl、Alt、Shift 中的两个，再按字母或数字；也可以使用 F1 至 F12。</translation>
    </message>
    <message>
        <source>No key</source>
        <translation>不使用</translation>
    </message>
    <message>
        <source>As written</source>
        <translation>不显示格式</translation>
    </message>
    <message>
        <source>Pair with {browser}?</source>
        <translation>与 {browser} 配对？</translation>
    </message>
    <message>
        <source>It can then mask, and read what it masked itself. Pair only if the extension shows this number.</source>
        <translation>配对后，它可以脱敏，并还原它自己脱敏的内容。只有扩展显示同一个数字时才配对。</translation>
    </message>
    <message>
        <source>Pair</source>
        <translation>配对</translation>
    </message>
    <message>
        <source>Some pictures are left out. To keep one, mask the file in MemVeil&apos;s window.</source>
        <translation>部分图片已略去。如需保留，请在 MemVeil 窗口中脱敏该文件。</translation>
    </message>
    <message>
        <source>Faces, handwriting and barcodes are not found. To cover them, use MemVeil&apos;s window.</source>
        <translation>人脸、手写内容和条码不会被识别。如需遮盖，请使用 MemVeil 窗口。</translation>
    </message>
    <message>
        <source>The vault is locked. Unlock it and try again.</source>
        <translation>保险库已锁定。请解锁后重试。</translation>
    </message>
    <message>
        <source>The vault needs its passphrase or recovery key.</source>
        <translation>需要保险库的口令或恢复密钥。</translation>
    </message>
    <message>
        <source>The vault was replaced or damaged. Unlock it again.</source>
        <translation>保险库已被替换或损坏。请重新解锁。</translation>
    </message>
    <message>
        <source>The vault is away: it was at {path}. Connect its disk, or restore a backup. To start a new vault there, delete {note}.</source>
        <translation>找不到保险库：它原来在 {path}。请连接它所在的磁盘，或恢复备份。如要在那里新建保险库，请删除 {note}。</translation>
    </message>
    <message>
        <source>The vault is away: the link {path} leads nowhere. Connect its disk.</source>
        <translation>找不到保险库：链接 {path} 已失效。请连接它所在的磁盘。</translation>
    </message>
    <message>
        <source>Cannot use the vault {path}: {cause}.</source>
        <translation>无法使用保险库 {path}：{cause}。</translation>
    </message>
    <message>
        <source>Cannot write the vault {path}: {cause}.</source>
        <translation>无法写入保险库 {path}：{cause}。</translation>
    </message>
    <message>
        <source>{path} was written by a newer MemVeil. Upgrade MemVeil to open it.</source>
        <translation>{path} 由更新版本的 MemVeil 写入。请升级 MemVeil 后再打开。</translation>
    </message>
    <message>
        <source>{path} is damaged, or is not a vault. Run `memveil vault check`.</source>
        <translation>{path} 已损坏，或不是保险库。请运行 `memveil vault check`。</translation>
    </message>
    <message>
        <source>The vault is damaged. Run `memveil vault check`.</source>
        <translation>保险库已损坏。请运行 `memveil vault check`。</translation>
    </message>
    <message>
        <source>The vault&apos;s entry {name} is damaged. Run `memveil vault check`.</source>
        <translation>保险库的条目 {name} 已损坏。请运行 `memveil vault check`。</translation>
    </message>
    <message>
        <source>The vault&apos;s keys are damaged. Restore a backup: `memveil vault restore`.</source>
        <translation>保险库的密钥已损坏。请恢复备份：`memveil vault restore`。</translation>
    </message>
    <message>
        <source>Nothing was changed, as part of the vault is damaged. Run `memveil vault check`.</source>
        <translation>保险库有部分损坏，因此未作任何更改。请运行 `memveil vault check`。</translation>
    </message>
    <message>
        <source>There is no secure system keyring here.</source>
        <translation>这台电脑上没有安全的系统钥匙串。</translation>
    </message>
    <message>
        <source>The system keyring is locked or does not answer.</source>
        <translation>系统钥匙串已锁定或没有响应。</translation>
    </message>
    <message>
        <source>The system keyring does not hold this vault&apos;s key.</source>
        <translation>系统钥匙串中没有这个保险库的密钥。</translation>
    </message>
    <message>
        <source>The system keyring holds a wrong key for this vault.</source>
        <translation>系统钥匙串中保存的密钥打不开这个保险库。</translation>
    </message>
    <message>
        <source>The system keyring did not keep the key.</source>
        <translation>系统钥匙串未能保存密钥。</translation>
    </message>
    <message>
        <source>{path} is not a MemVeil backup.</source>
        <translation>{path} 不是 MemVeil 的备份。</translation>
    </message>
    <message>
        <source>The backup {path} is damaged.</source>
        <translation>备份 {path} 已损坏。</translation>
    </message>
    <message>
        <source>{path} was written by a newer MemVeil. Upgrade MemVeil to restore it.</source>
        <translation>{path} 由更新版本的 MemVeil 写入。请升级 MemVeil 后再恢复。</translation>
    </message>
    <message>
        <source>{path} is the vault itself.</source>
        <translation>{path} 就是保险库本身。</translation>
    </message>
    <message>
        <source>{path} is the vault&apos;s own file. Choose another.</source>
        <translation>{path} 是保险库自己的文件。请另选一个。</translation>
    </message>
    <message>
        <source>Cannot read the prompt file {path}: {cause}.</source>
        <translation>无法读取提示词文件 {path}：{cause}。</translation>
    </message>
    <message>
        <source>Cannot read the model {path}: {cause}.</source>
        <translation>无法读取模型 {path}：{cause}。</translation>
    </message>
    <message>
        <source>Cannot write {path}: it is not a file.</source>
        <translation>无法写入 {path}：它不是文件。</translation>
    </message>
    <message>
        <source>Cannot read {path}: {cause}.</source>
        <translation>无法读取 {path}：{cause}。</translation>
    </message>
    <message>
        <source>Cannot write to {path}: {cause}.</source>
        <translation>无法写入文件夹 {path}：{cause}。</translation>
    </message>
    <message>
        <source>Cannot write {path}: {cause}.</source>
        <translation>无法写入 {path}：{cause}。</translation>
    </message>
    <message>
        <source>Cannot delete {path}: {cause}.</source>
        <translation>无法删除 {path}：{cause}。</translation>
    </message>
    <message>
        <source>{path} is the file that was read, and is never overwritten. Choose another name.</source>
        <translation>{path} 是读入的原文件，不会被覆盖。请换一个名称。</translation>
    </message>
    <message>
        <source>The result is {kind}, so the name {name} would be wrong. End it in {endings}.</source>
        <translation>结果的格式（{kind}）与文件名 {name} 不符。请以 {endings} 结尾。</translation>
    </message>
    <message>
        <source>The text is over the limit of {most} MB. Split it.</source>
        <translation>文本超过了 {most} MB 的上限。请拆分后再试。</translation>
    </message>
    <message>
        <source>The detector failed ({kind}), so the text was not checked.</source>
        <translation>检测器出错（{kind}），文本未经检查。</translation>
    </message>
    <message>
        <source>One of your own patterns took too long, so the text was not checked.</source>
        <translation>你的一条正则表达式耗时过长，文本未经检查。</translation>
    </message>
    <message>
        <source>That is not a valid pattern: {detail}.</source>
        <translation>这不是有效的正则表达式：{detail}。</translation>
    </message>
    <message>
        <source>That pattern matches empty text. Make at least one part of it required.</source>
        <translation>这条正则表达式能匹配空文本。请让其中至少一部分必须出现。</translation>
    </message>
    <message>
        <source>That pattern is too slow on a long text. Limit each repeat, as in {{1,20}}, and nest none.</source>
        <translation>这条正则表达式在长文本上太慢。请限定每处重复的次数，如 {{1,20}}，并且不要嵌套。</translation>
    </message>
    <message>
        <source>A term has 1 to {most} characters.</source>
        <translation>词条的长度须为 1 到 {most} 个字符。</translation>
    </message>
    <message>
        <source>The memory is empty.</source>
        <translation>记忆的内容为空。</translation>
    </message>
    <message>
        <source>That memory has been deleted.</source>
        <translation>这条记忆已被删除。</translation>
    </message>
    <message>
        <source>That chat has been deleted.</source>
        <translation>这个对话已被删除。</translation>
    </message>
    <message>
        <source>There is a client {name} already. Revoke it, or choose another name.</source>
        <translation>已有名为 {name} 的客户端。请吊销它，或换一个名称。</translation>
    </message>
    <message>
        <source>MemVeil itself goes by {name} in the activity log. Choose another name.</source>
        <translation>活动记录中的 {name} 指 MemVeil 自身。请换一个名称。</translation>
    </message>
    <message>
        <source>A key is one line of ASCII characters.</source>
        <translation>密钥应为一行 ASCII 字符。</translation>
    </message>
    <message>
        <source>The provider did not finish its reply.</source>
        <translation>服务商的回复没有完成。</translation>
    </message>
    <message>
        <source>The provider {cause}.</source>
        <translation>服务商{cause}。</translation>
    </message>
    <message>
        <source>The upstream did not answer in time.</source>
        <translation>服务商未能及时响应。</translation>
    </message>
    <message>
        <source>The connection to the upstream failed ({kind}). Check its URL, and the network.</source>
        <translation>无法连接到服务商（{kind}）。请检查接口地址和网络。</translation>
    </message>
    <message>
        <source>The upstream answered with a redirect. Check its URL.</source>
        <translation>服务商返回了重定向。请检查接口地址。</translation>
    </message>
    <message>
        <source>No answer from the model&apos;s server at {url} ({kind}).</source>
        <translation>{url} 上的模型服务器没有响应（{kind}）。</translation>
    </message>
    <message>
        <source>A model in process needs llama-cpp-python. Install it with: {command}</source>
        <translation>直接加载模型需要 llama-cpp-python。安装命令：{command}</translation>
    </message>
    <message>
        <source>The model {path} is not a GGUF file.</source>
        <translation>模型 {path} 不是 GGUF 文件。</translation>
    </message>
    <message>
        <source>Cannot load the model {path}: it is damaged, too large for the memory, or newer than the installed llama-cpp-python.</source>
        <translation>无法加载模型 {path}：文件已损坏、内存不足，或已安装的 llama-cpp-python 版本过旧。</translation>
    </message>
    <message>
        <source>The model&apos;s answer was not a list of private details, so the text was not checked.</source>
        <translation>模型的回答不是隐私信息的列表，文本未经检查。</translation>
    </message>
    <message>
        <source>The download of {name} stopped ({cause}). Add it again to resume.</source>
        <translation>{name} 的下载已中断（{cause}）。再次添加即可继续。</translation>
    </message>
    <message>
        <source>The download of {name} does not match its checksum. Add it again.</source>
        <translation>下载的 {name} 校验不符。请重新添加。</translation>
    </message>
    <message>
        <source>Hugging Face answered with status {status} for {name}. Check both names; a gated model needs HF_TOKEN.</source>
        <translation>Hugging Face 对 {name} 返回了状态码 {status}。请检查仓库名和文件名；受限的模型需要 HF_TOKEN。</translation>
    </message>
    <message>
        <source>Differential privacy needs the dp extra: {command}</source>
        <translation>差分隐私需要 dp 组件：{command}</translation>
    </message>
    <message>
        <source>{path} is not valid YAML: line {line}: {detail}.</source>
        <translation>{path} 不是有效的 YAML：第 {line} 行：{detail}。</translation>
    </message>
    <message>
        <source>None of these browsers was found: {names}. Start yours once, and try again.</source>
        <translation>没有找到以下任何浏览器：{names}。请先启动一次你的浏览器，然后重试。</translation>
    </message>
    <message>
        <source>Cannot change what starts at login: {cause}.</source>
        <translation>无法更改登录时的启动项：{cause}。</translation>
    </message>
    <message>
        <source>Browsers cannot connect to MemVeil: {cause}.</source>
        <translation>浏览器无法连接 MemVeil：{cause}。</translation>
    </message>
    <message>
        <source>This browser is not paired with MemVeil, or was revoked.</source>
        <translation>这个浏览器尚未与 MemVeil 配对，或已被撤销。</translation>
    </message>
    <message>
        <source>Cannot remove {path}: {cause}.</source>
        <translation>无法移除 {path}：{cause}。</translation>
    </message>
    <message>
        <source>MemVeil is running, but does not answer. Quit it, and try again.</source>
        <translation>MemVeil 正在运行，但没有响应。请退出后重试。</translation>
    </message>
    <message>
        <source>The endpoint does not answer. It will unlock when it runs again.</source>
        <translation>端点没有响应。它再次运行时会解锁。</translation>
    </message>
    <message>
        <source>A client&apos;s name has 1 to {most} printable characters, with no space at its ends.</source>
        <translation>客户端名称须为 1 到 {most} 个可打印字符，首尾不能有空格。</translation>
    </message>
    <message>
        <source>A scope has one printable character or more.</source>
        <translation>范围名称至少要有一个可打印字符。</translation>
    </message>
    <message>
        <source>A client that gets views may read nothing of you, so it cannot have the whole vault.</source>
        <translation>只获得视图的客户端不能读取你的任何信息，因此不能访问整个保险库。</translation>
    </message>
    <message>
        <source>There is no client {name}. See `memveil client list`.</source>
        <translation>没有客户端 {name}。请查看 `memveil client list`。</translation>
    </message>
    <message>
        <source>There is no provider {name}. Add it with `memveil provider add`.</source>
        <translation>没有服务商 {name}。请用 `memveil provider add` 添加。</translation>
    </message>
    <message>
        <source>This client&apos;s provider, {name}, speaks the {api} protocol and no other.</source>
        <translation>此客户端的服务商 {name} 只支持 {api} 协议。</translation>
    </message>
    <message>
        <source>Give the provider&apos;s base URL, or one of these names: {names}.</source>
        <translation>请填写服务商的基础地址，或使用以下名称之一：{names}。</translation>
    </message>
    <message>
        <source>The provider {name} speaks its own protocol. Choose another name.</source>
        <translation>服务商 {name} 使用自己的协议。请换一个名称。</translation>
    </message>
    <message>
        <source>{name} is being downloaded already.</source>
        <translation>{name} 已在下载中。</translation>
    </message>
    <message>
        <source>The model&apos;s answer was cut off, so the text was not checked. Raise llm.answer_tokens and the context size, or use a stronger model.</source>
        <translation>模型的回答被截断，因此文字未经检查。请调高 llm.answer_tokens 和上下文长度，或换用更强的模型。</translation>
    </message>
    <message>
        <source>The prompt leaves no room for a text in the model&apos;s context. Raise llm.context_tokens.</source>
        <translation>提示词占满了模型的上下文，放不下文字。请调高 llm.context_tokens。</translation>
    </message>
    <message>
        <source>A repository is named as owner/name, such as {example}.</source>
        <translation>仓库名称的格式为“所有者/名称”，例如 {example}。</translation>
    </message>
    <message>
        <source>Name one .gguf file of the repository, such as {example}.</source>
        <translation>请指定仓库中的一个 .gguf 文件，例如 {example}。</translation>
    </message>
    <message>
        <source>In the prompt file {path}, double each brace but those of the text&apos;s and the name&apos;s fields.</source>
        <translation>在提示词文件 {path} 中，除文字和姓名字段外，每个花括号都要写两次。</translation>
    </message>
    <message>
        <source>The prompt file {path} is empty, or over {most} KB.</source>
        <translation>提示词文件 {path} 为空，或超过 {most} KB。</translation>
    </message>
    <message>
        <source>The prompt file {path} is not UTF-8.</source>
        <translation>提示词文件 {path} 不是 UTF-8 编码。</translation>
    </message>
    <message>
        <source>The model {path} is damaged: its output is not a number.</source>
        <translation>模型 {path} 已损坏：它的输出不是数字。</translation>
    </message>
    <message>
        <source>The model {path} has no usable chat template. Choose an instruction-tuned model.</source>
        <translation>模型 {path} 没有可用的对话模板。请选择经过指令微调的模型。</translation>
    </message>
    <message>
        <source>The model&apos;s server sent no chat completion, so the text was not checked.</source>
        <translation>模型服务器没有返回对话结果，因此文字未经检查。</translation>
    </message>
    <message>
        <source>The model&apos;s server {host} is not on this machine, and would see the text unmasked. To consent, add --allow-remote-llm, or set llm.allow_remote_host to {allowed}.</source>
        <translation>模型服务器 {host} 不在本机上，会看到未脱敏的文字。如果同意，请加上 --allow-remote-llm，或把 llm.allow_remote_host 设为 {allowed}。</translation>
    </message>
    <message>
        <source>The tagger in {path} is missing or damaged. Install MemVeil again.</source>
        <translation>{path} 中的标注模型缺失或已损坏。请重新安装 MemVeil。</translation>
    </message>
    <message>
        <source>The embedder in {path} is missing or damaged. Install MemVeil again.</source>
        <translation>{path} 中的向量模型缺失或已损坏。请重新安装 MemVeil。</translation>
    </message>
    <message>
        <source>The OCR models are missing, so pictures cannot be read. Install MemVeil again.</source>
        <translation>缺少文字识别模型，无法读取图片。请重新安装 MemVeil。</translation>
    </message>
    <message>
        <source>A release of {name} would pass its privacy budget.</source>
        <translation>发布 {name} 会超出它的隐私预算。</translation>
    </message>
    <message>
        <source>The text must be a string of 1 to {most} characters that is not blank.</source>
        <translation>文字须为 1 到 {most} 个字符，且不能全是空白。</translation>
    </message>
    <message>
        <source>There is no such memory.</source>
        <translation>没有这条记忆。</translation>
    </message>
    <message>
        <source>That holds a credential ({kind}), and credentials are never remembered.</source>
        <translation>其中含有凭据（{kind}），凭据不会被记住。</translation>
    </message>
    <message>
        <source>There is nothing to remember. Give one memory a line.</source>
        <translation>没有可记住的内容。请每行写一条记忆。</translation>
    </message>
    <message>
        <source>No memory has such an id, so nothing was deleted. See `memveil memory list`.</source>
        <translation>没有这个编号的记忆，因此未删除任何内容。请查看 `memveil memory list`。</translation>
    </message>
    <message>
        <source>A copy of {name} could not be made ({kind}).</source>
        <translation>无法生成 {name} 的副本（{kind}）。</translation>
    </message>
    <message>
        <source>Unknown encoding {name}.</source>
        <translation>未知的编码 {name}。</translation>
    </message>
    <message>
        <source>A value cannot be written in {encoding}. Save {name} as UTF-8.</source>
        <translation>有的值无法用 {encoding} 编码写入。请把 {name} 另存为 UTF-8。</translation>
    </message>
    <message>
        <source>A rough fact has at most {most} characters, and no bracket, comma or quote.</source>
        <translation>模糊表述最多 {most} 个字符，且不能含括号、逗号或引号。</translation>
    </message>
    <message>
        <source>Unknown purpose {name}: use one of {names}.</source>
        <translation>未知的用途 {name}：请使用 {names} 之一。</translation>
    </message>
    <message>
        <source>Only names, phone numbers or email addresses of one scope can be merged.</source>
        <translation>只能合并同一范围内的姓名、电话号码或电子邮箱。</translation>
    </message>
    <message>
        <source>These placeholders belong to different scopes.</source>
        <translation>这些占位符属于不同的范围。</translation>
    </message>
    <message>
        <source>The vault has no value for {name}. Nothing was deleted.</source>
        <translation>保险库中没有 {name} 的值。未删除任何内容。</translation>
    </message>
    <message>
        <source>The vault has no value for {name}.</source>
        <translation>保险库中没有 {name} 的值。</translation>
    </message>
    <message>
        <source>The vault keeps no {name}.</source>
        <translation>保险库中没有 {name}。</translation>
    </message>
    <message>
        <source>There is no vault at {path}.</source>
        <translation>{path} 处没有保险库。</translation>
    </message>
    <message>
        <source>The configured system keyring cannot be loaded.</source>
        <translation>无法加载所配置的系统钥匙串。</translation>
    </message>
    <message>
        <source>The passphrase is empty.</source>
        <translation>口令为空。</translation>
    </message>
    <message>
        <source>The vault&apos;s counter for {name} is damaged. Run `memveil vault check`.</source>
        <translation>保险库中 {name} 的计数器已损坏。请运行 `memveil vault check`。</translation>
    </message>
    <message>
        <source>The vault&apos;s index is damaged. Run `memveil vault check`.</source>
        <translation>保险库的索引已损坏。请运行 `memveil vault check`。</translation>
    </message>
    <message>
        <source>The vault&apos;s record {number} is damaged. Run `memveil vault check`.</source>
        <translation>保险库的记录 {number} 已损坏。请运行 `memveil vault check`。</translation>
    </message>
    <message>
        <source>The numbers for {name} have run out. Restoring a fresh backup gives it a new range.</source>
        <translation>{name} 的编号已用完。恢复一份新的备份即可获得新的编号范围。</translation>
    </message>
    <message>
        <source>A backup opens with a passphrase or recovery key, and this vault has neither. Make one first: `memveil vault recovery-key` or `memveil vault passphrase`.</source>
        <translation>备份要用口令或恢复密钥打开，而这个保险库两者都没有。请先创建：`memveil vault recovery-key` 或 `memveil vault passphrase`。</translation>
    </message>
    <message>
        <source>The backup needs its passphrase or recovery key.</source>
        <translation>此备份需要它的口令或恢复密钥。</translation>
    </message>
    <message>
        <source>The backup is restored, but its stricter settings are not. {cause}</source>
        <translation>备份已恢复，但其中更严格的设置未能恢复。{cause}</translation>
    </message>
    <message>
        <source>Nothing was rotated, as part of the vault is damaged. Run `memveil vault check`.</source>
        <translation>保险库有部分损坏，因此未更换密钥。请运行 `memveil vault check`。</translation>
    </message>
    <message>
        <source>Nothing was wiped, as a record that must stay is damaged. Run `memveil vault check`.</source>
        <translation>一条必须保留的记录已损坏，因此未清空任何内容。请运行 `memveil vault check`。</translation>
    </message>
    <message>
        <source>The vault is wiped, but {path} cannot be deleted: {cause}.</source>
        <translation>保险库已清空，但无法删除 {path}：{cause}。</translation>
    </message>
    <message>
        <source>The vault needs a copy before it is upgraded. {cause}</source>
        <translation>升级前需要先为保险库留一份副本。{cause}</translation>
    </message>
    <message>
        <source>{path} must hold sections, such as `privacy:`, with settings under each.</source>
        <translation>{path} 必须由 `privacy:` 这样的小节组成，各项设置写在小节之下。</translation>
    </message>
    <message>
        <source>{path} is not valid YAML in UTF-8.</source>
        <translation>{path} 不是有效的 UTF-8 编码的 YAML。</translation>
    </message>
    <message>
        <source>{path} is a link to a file that is not there.</source>
        <translation>{path} 是一个链接，但它指向的文件不存在。</translation>
    </message>
    <message>
        <source>{path}: there is no section {name}.</source>
        <translation>{path}：没有 {name} 这个小节。</translation>
    </message>
    <message>
        <source>{cause} wants a key from the unlocked vault. Store it with `memveil model key`.</source>
        <translation>{cause}需要一个存放在已解锁保险库中的密钥。请用 `memveil model key` 保存。</translation>
    </message>
    <message>
        <source>{cause} answered with status {status}. Check that the address ends in /v1, llm.model, and its log.</source>
        <translation>{cause}返回了状态 {status}。请检查地址是否以 /v1 结尾，以及 llm.model 和它的日志。</translation>
    </message>
    <message>
        <source>{cause} is over the limit of {most} characters. Split it.</source>
        <translation>{cause}超出上限（{most} 个字符）。请先拆分。</translation>
    </message>
    <message>
        <source>Cancelled.</source>
        <translation>已取消。</translation>
    </message>
    <message>
        <source>the disk is full</source>
        <translation>磁盘已满</translation>
    </message>
    <message>
        <source>the disk is full or failing</source>
        <translation>磁盘已满或出现故障</translation>
    </message>
    <message>
        <source>the file or its folder is read-only</source>
        <translation>文件或其所在文件夹是只读的</translation>
    </message>
    <message>
        <source>the file or its folder is missing or read-only</source>
        <translation>文件或其所在文件夹不存在，或是只读的</translation>
    </message>
    <message>
        <source>another program holds it</source>
        <translation>另一个程序正在占用它</translation>
    </message>
    <message>
        <source>access to it is denied</source>
        <translation>没有访问权限</translation>
    </message>
    <message>
        <source>another program uses it</source>
        <translation>另一个程序正在使用它</translation>
    </message>
    <message>
        <source>answered {status}</source>
        <translation>返回了 {status}</translation>
    </message>
    <message>
        <source>give a URL that starts with http:// or https://</source>
        <translation>请填写以 http:// 或 https:// 开头的地址</translation>
    </message>
    <message>
        <source>give an address such as http://127.0.0.1:8080/v1, with no key or password in it</source>
        <translation>请填写形如 http://127.0.0.1:8080/v1 的地址，其中不要包含密钥或密码</translation>
    </message>
    <message>
        <source>a provider&apos;s name is one word in small letters</source>
        <translation>服务商的名称须为一个小写的英文单词</translation>
    </message>
    <message>
        <source>{key} cannot both mask and restore</source>
        <translation>{key} 不能同时用于脱敏和还原</translation>
    </message>
    <message>
        <source>there is no such setting</source>
        <translation>没有这项设置</translation>
    </message>
    <message>
        <source>give a URL with no user, password or query; keys go in `memveil provider set-key`</source>
        <translation>地址中不能含用户名、密码或查询参数；密钥请用 `memveil provider set-key` 保存</translation>
    </message>
    <message>
        <source>the provider {name} is set by {key}</source>
        <translation>服务商 {name} 由 {key} 设置</translation>
    </message>
    <message>
        <source>write Ctrl, Alt, Shift or Meta, then a letter, digit, Space or F1 to F12: Ctrl+Alt+M</source>
        <translation>请先写 Ctrl、Alt、Shift 或 Meta，再写一个字母、数字、Space 或 F1 到 F12，例如 Ctrl+Alt+M</translation>
    </message>
    <message>
        <source>other programs need that key, so hold Meta, or two of Ctrl, Alt and Shift</source>
        <translation>其他程序需要这个按键，请加上 Meta，或 Ctrl、Alt、Shift 中的两个</translation>
    </message>
    <message>
        <source>The model&apos;s server at {url}</source>
        <translation>位于 {url} 的模型服务器</translation>
    </message>
    <message>
        <source>The memory</source>
        <translation>这条记忆</translation>
    </message>
    <message>
        <source>Line {number}</source>
        <translation>第 {number} 行</translation>
    </message>
    <message>
        <source>unknown type {name}</source>
        <translation>未知的类型 {name}</translation>
    </message>
    <message>
        <source>there is no such home folder</source>
        <translation>没有这个主文件夹</translation>
    </message>
    <message>
        <source>{name} is a purpose that ships with MemVeil: choose another name</source>
        <translation>{name} 是 MemVeil 自带的用途，请换一个名称</translation>
    </message>
    <message>
        <source>a purpose always hides credentials</source>
        <translation>任何用途都会隐藏凭据</translation>
    </message>
    <message>
        <source>No model is chosen. Name one under Settings, Providers.</source>
        <translation>尚未选择模型。请在“设置 › 服务商”中填写。</translation>
    </message>
    <message>
        <source>Set a passphrase first, under Settings, Security.</source>
        <translation>请先在“设置 › 安全”中设置口令。</translation>
    </message>
    <message>
        <source>Cannot listen on port {port}: {cause}. Choose another under Settings, Providers.</source>
        <translation>无法监听端口 {port}：{cause}。请在“设置 › 服务商”中另选一个。</translation>
    </message>
    <message>
        <source>The model&apos;s server refused the key. Give another under Settings, Local model.</source>
        <translation>模型服务器拒绝了密钥。请在“设置 › 本地模型”中更换。</translation>
    </message>
    <message>
        <source>The model took over {seconds} seconds. Raise the time limit under Settings, Local model.</source>
        <translation>模型用时超过 {seconds} 秒。请在“设置 › 本地模型”中提高时间上限。</translation>
    </message>
    <message>
        <source>No such file or directory</source>
        <translation>文件或文件夹不存在</translation>
    </message>
    <message>
        <source>Permission denied</source>
        <translation>没有权限</translation>
    </message>
    <message>
        <source>No space left on device</source>
        <translation>磁盘空间不足</translation>
    </message>
    <message>
        <source>Read-only file system</source>
        <translation>文件系统是只读的</translation>
    </message>
    <message>
        <source>Is a directory</source>
        <translation>这是一个文件夹</translation>
    </message>
    <message>
        <source>Not changed: {cause}.</source>
        <translation>未更改：{cause}。</translation>
    </message>
    <message>
        <source>&amp;Look in:</source>
        <translation>位置(&amp;L)：</translation>
    </message>
    <message>
        <source>Files of &amp;type:</source>
        <translation>文件类型(&amp;T)：</translation>
    </message>
</context>
</TS>
