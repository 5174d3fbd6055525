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
        <source>Age or birth</source>
        <translation>年龄或生日</translation>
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
        <source>Page {page} is a scan, with no text in it. Run OCR on the file first.</source>
        <translation>第 {page} 页是扫描图片，没有文字。请先对文件做文字识别（OCR）。</translation>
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
        <source>Clipboard masked. Details hidden: {count}</source>
        <translation>剪贴板已脱敏，隐藏了 {count} 处信息。</translation>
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
        <source>Private details</source>
        <translation>隐私信息</translation>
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
        <source>Copy</source>
        <translation>复制</translation>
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
        <source>Entries that could not be brought back: {count}.</source>
        <translation>有 {count} 个条目未能恢复。</translation>
    </message>
    <message>
        <source>Passphrase or recovery key</source>
        <translation>口令或恢复密钥</translation>
    </message>
    <message>
        <source>Use the one that it was made with.</source>
        <translation>请输入备份当时所用的口令或恢复密钥。</translation>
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
        <source>Low: {spent}</source>
        <translation>将尽：{spent}</translation>
    </message>
    <message>
        <source>Out: {spent}</source>
        <translation>用完：{spent}</translation>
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
        <source>An agent may learn a detail roughly. Each release spends from a budget that never refills.</source>
        <translation>智能体可以大致了解某项信息。每次发布都会消耗预算，且预算不会恢复。</translation>
    </message>
    <message>
        <source>Budget</source>
        <translation>预算</translation>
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
        <source>Time</source>
        <translation>时间</translation>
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
        <source>Memory</source>
        <translation>记忆</translation>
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
        <source>The AI&apos;s reply</source>
        <translation>AI 的回复</translation>
    </message>
    <message>
        <source>Try again</source>
        <translation>重试</translation>
    </message>
    <message>
        <source>The provider sees placeholders only. The conversation is forgotten when you lock or quit.</source>
        <translation>服务商只能看到占位符。锁定或退出后，对话即被清除。</translation>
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
        <source>Nothing</source>
        <translation>不还原</translation>
    </message>
    <message>
        <source>All but PL4</source>
        <translation>PL4 以外的全部</translation>
    </message>
    <message>
        <source>All</source>
        <translation>全部</translation>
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
        <source>May send images and files, which cannot be masked</source>
        <translation>可发送图片和文件（无法脱敏）</translation>
    </message>
    <message>
        <source>May ask for less masking</source>
        <translation>可要求减少脱敏</translation>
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
        <source>Tool</source>
        <translation>工具</translation>
    </message>
    <message>
        <source>Lines to copy</source>
        <translation>要复制的配置</translation>
    </message>
    <message>
        <source>Put these lines into the tool. The token is shown only now.</source>
        <translation>请把这些配置填入工具。令牌只显示这一次。</translation>
    </message>
    <message>
        <source>Switch the local endpoint on before you use it.</source>
        <translation>使用前请先开启本地端点。</translation>
    </message>
    <message>
        <source>Connect the tool</source>
        <translation>连接该工具</translation>
    </message>
    <message>
        <source>Done</source>
        <translation>完成</translation>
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
        <source>Let other tools send their requests through MemVeil.</source>
        <translation>让其他工具通过 MemVeil 发送请求。</translation>
    </message>
    <message>
        <source>Activity</source>
        <translation>活动记录</translation>
    </message>
    <message>
        <source>May restore</source>
        <translation>可还原范围</translation>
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
        <source>Nothing can be masked or restored until you unlock it.</source>
        <translation>解锁之前，无法脱敏或还原任何内容。</translation>
    </message>
    <message>
        <source>Leave it empty to use the key that this computer keeps.</source>
        <translation>留空即可使用本机保存的密钥。</translation>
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
        <source>Save the masked text</source>
        <translation>保存脱敏后的文字</translation>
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
        <source>Credentials are forgotten when you lock or quit.</source>
        <translation>锁定或退出后，凭据即被遗忘。</translation>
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
        <source>The two passphrases differ.</source>
        <translation>两次输入的口令不一致。</translation>
    </message>
    <message>
        <source>Recovery key</source>
        <translation>恢复密钥</translation>
    </message>
    <message>
        <source>It opens your vault if you lose your passphrase or keyring. Write it down now: it is shown only once, and nobody can recover the vault without it.</source>
        <translation>忘记口令或丢失钥匙串时，可以用它打开保险库。请现在就抄下来：它只显示一次，没有它，谁也无法找回保险库。</translation>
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
        <source>Hide</source>
        <translation>隐藏</translation>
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
        <source>A privacy budget is used up. See Private memory.</source>
        <translation>有一项隐私预算已用完，请查看“隐私记忆”。</translation>
    </message>
    <message>
        <source>A privacy budget is running low. See Private memory.</source>
        <translation>有一项隐私预算即将用完，请查看“隐私记忆”。</translation>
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
        <source>A local language model can read each text after the built-in detector. It is slower, and only adds.</source>
        <translation>本地语言模型可以在内置检测器之后再读一遍。它较慢，而且只会补充，不会删减。</translation>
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
        <source>OpenAI, or compatible</source>
        <translation>OpenAI 或兼容服务</translation>
    </message>
    <message>
        <source>Anthropic, or compatible</source>
        <translation>Anthropic 或兼容服务</translation>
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
        <source>Its name, as the provider spells it.</source>
        <translation>模型名称，以服务商的写法为准。</translation>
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
        <source>For example {url}</source>
        <translation>例如 {url}</translation>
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
        <source>Rotate</source>
        <translation>轮换</translation>
    </message>
    <message>
        <source>Wipe…</source>
        <translation>清空…</translation>
    </message>
    <message>
        <source>Locking</source>
        <translation>锁定</translation>
    </message>
    <message>
        <source>Locking clears the screen and forgets credentials.</source>
        <translation>锁定会清空屏幕，并遗忘凭据。</translation>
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
        <source>Rotate the key</source>
        <translation>轮换密钥</translation>
    </message>
    <message>
        <source>Encrypts everything anew. Placeholders stay.</source>
        <translation>重新加密全部内容，占位符保持不变。</translation>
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
        <source>Set a passphrase</source>
        <translation>设置口令</translation>
    </message>
    <message>
        <source>Make a new recovery key?</source>
        <translation>要生成新的恢复密钥吗？</translation>
    </message>
    <message>
        <source>The old one stops working.</source>
        <translation>旧的恢复密钥将失效。</translation>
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
        <source>Repaired.</source>
        <translation>已修复。</translation>
    </message>
    <message>
        <source>Repairing keeps what is sound and sets the damaged file aside. Unreadable entries: {count:,}</source>
        <translation>修复会保留完好的部分，损坏的文件另行保存。有 {count:,} 个条目无法读取。</translation>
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
        <source>The key is rotated.</source>
        <translation>密钥已轮换。</translation>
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
        <source>Lock</source>
        <translation>锁定</translation>
    </message>
    <message>
        <source>Quit</source>
        <translation>退出</translation>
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
        <source>The clipboard is unchanged: it holds a credential that your settings do not mask.</source>
        <translation>剪贴板未改动：其中含有凭据，而按你的设置它不会被脱敏。</translation>
    </message>
    <message>
        <source>Drop one file at a time.</source>
        <translation>请一次只拖入一个文件。</translation>
    </message>
    <message>
        <source>MemVeil keeps running here. Quit it from this icon&apos;s menu.</source>
        <translation>MemVeil 仍在这里运行，可从此图标的菜单退出。</translation>
    </message>
</context>
</TS>
