import{$t as I,Gt as v,J,Jt as C,K,On as p,Qt as T,Xt as s,Yr as e,Yt as x,Z,_n as d,_t as f,a,b,ct as h,fn as g,gn as _,hr as t,ii as m,j,l,ln as S,lt as r,nt as w,o,tt as E,un as D,wn as O,y,zt as A}from"./index-BTJab30f.js";import{n,t as M}from"./Value-_BGPik1W.js";import{t as N}from"./Alert-ZcGkLu4J.js";import{t as P}from"./Divider-BSMusdwD.js";import{t as F}from"./labels-ChBI5FPk.js";import{c,t as L}from"./PrincipalPicker-Be7p5qD9.js";import{t as R}from"./FormDialog-D4rNx7pQ.js";import{t as z}from"./SimpleGrid-DrkvhogB.js";var B=m(e(),1),V={INSTANCE_STARTED:`A request starts`,TASK_COMPLETED:`Someone acts`,DATA_CHANGED:`Data changes`,ESCALATED:`A deadline passes`,INSTANCE_FAILED:`A request fails`,INSTANCE_CANCELLED:`A request is cancelled`,INSTANCE_COMPLETED:`A request is completed`},H={"":`At once`,"1h":`Hourly digest`,"1d":`Daily digest`,"7d":`Weekly digest`},U=e=>({_originator:{eq:e}}),W=t(),G=r(`
  mutation Subscribe($kinds: [EventKind!], $process: String, $where: JSON, $digest: String) {
    notificationSubscribe(kinds: $kinds, process: $process, where: $where, digest: $digest) {
      id
    }
  }
`);function i({user:e,onClose:t}){let m=h().data??[],[r,K]=B.useState(``),[p,s]=B.useState(!1),[I,x]=B.useState([`INSTANCE_COMPLETED`]),[Z,d]=B.useState(``),f=T({mutationFn:()=>A.request(G,{kinds:I,process:r||null,where:r&&p?U(e):null,digest:Z||null}),onSuccess:async()=>{await A.refresh(),y(`The notification is added.`),t()}});return W.jsxs(R,{title:`Add a notification`,confirm:`Add`,pending:f.isPending,error:f.error,onSubmit:()=>I.length>0&&f.mutate(),onClose:t,children:[W.jsx(g,{label:`Process`,"data-autofocus":!0,data:[{value:``,label:`All processes`},...m.map(e=>({value:e.name,label:w(e)}))],value:r,onChange:e=>K(e.target.value)}),r&&W.jsx(c,{label:`Only requests that I started`,checked:p,onChange:e=>s(e.target.checked)}),W.jsx(c.Group,{label:`Mail me when`,value:I,onChange:x,error:I.length===0&&`Choose at least one.`,children:W.jsx(D,{gap:`xs`,my:`xs`,children:Object.entries(V).map(([e,t])=>W.jsx(c,{value:e,label:t},e))})}),W.jsx(g,{label:`How often`,data:Object.entries(H).map(([e,t])=>({value:e,label:t})),value:Z,onChange:e=>d(e.target.value)})]})}var q=r(`
  query MailSubscriptions {
    notificationSubscriptions {
      id
      kinds
      process
      event
      object
      where
      digest
      problem
    }
  }
`),k=r(`
  mutation Unsubscribe($id: ID!) {
    notificationUnsubscribe(id: $id) {
      id
    }
  }
`);function Y({user:e,email:t}){let m=I(A.query(q)),[r,K]=B.useState(!1);return W.jsxs(o,{title:`Notifications`,actions:W.jsx(_,{size:`xs`,variant:`default`,onClick:()=>K(!0),children:`Add a notification`}),children:[t?W.jsxs(O,{size:`sm`,c:`dimmed`,className:`prose`,children:[`Mail goes to `,t,`. A process may mail you about your tasks by itself; here you can ask for news of the requests that you may view.`]}):W.jsx(N,{color:`orange`,children:`You get no mail, because the directory has no address for you. Ask an administrator to add one.`}),W.jsx(f,{query:m,children:({notificationSubscriptions:t})=>t.map(t=>W.jsxs(B.Fragment,{children:[W.jsx(P,{my:`sm`,color:`var(--line)`}),W.jsx(X,{subscription:t,user:e})]},t.id))}),r&&W.jsx(i,{user:e,onClose:()=>K(!1)})]})}function X({subscription:e,user:t}){let{id:m,kinds:r,process:K,event:I,object:x,where:Z,digest:d,problem:f}=e,a=h().data,g=T({mutationFn:()=>A.request(k,{id:m}),onSuccess:()=>y(`The notification is removed.`),onError:e=>b(e),onSettled:()=>A.refresh(q)}),v=Z?JSON.stringify(Z):``,J=K?F(a,K).process:E(I??x??`All processes`),j=v===JSON.stringify(U(t))?`${J}, your own`:v?`${J}, where ${v}`:J;return W.jsxs(p,{justify:`space-between`,wrap:`nowrap`,children:[W.jsxs(`div`,{children:[W.jsx(O,{size:`sm`,fw:600,className:`prose`,children:j}),W.jsx(O,{size:`sm`,c:`dimmed`,children:[H[d??``]??`Digest after ${d}`,...r?.map(e=>V[e]??E(e))??[`Every event`]].join(` · `)}),f&&W.jsxs(O,{size:`sm`,c:`red`,className:`prose`,children:[s(f),` Nothing is sent until that is mended.`]})]}),W.jsx(_,{size:`xs`,variant:`default`,flex:`none`,"aria-label":`Remove ${j}`,loading:g.isPending,onClick:()=>g.mutate(),children:`Remove`})]})}r(`
  fragment Absence on RouteslipAbsence {
    from
    until
    to {
      id
      name
    }
  }
`);var u=r(`
  mutation SetAbsence($to: String, $from: DateTime, $until: DateTime) {
    outOfOfficeSet(to: $to, from: $from, until: $until) {
      id
    }
  }
`),Q=({from:e,until:t})=>({first:J(e).day,last:J(Date.parse(t)-1).day});function $({absence:e}){let t=l(),m=e&&Q(e),r=e&&Date.parse(e.from)<=t;return W.jsxs(o,{title:`Out of office`,actions:e&&W.jsx(d,{color:r?`orange`:`blue`,children:r?`Away now`:`Planned`}),children:[W.jsx(O,{size:`sm`,c:e?void 0:`dimmed`,mb:`md`,children:e&&m?`${e.to.name} stands in for you from ${K(m.first)} through ${K(m.last)}.`:`While you are away, a stand-in gets the tasks that name you, old and new. You keep them too.`}),W.jsx(ee,{absence:e,today:J(t).day},JSON.stringify(e))]})}function ee({absence:e,today:t}){let[m,r]=B.useState(e?.to.id??null),[{first:K,last:s},I]=B.useState(e?Q(e):{first:t,last:``}),[d,f]=B.useState(!1),a=T({mutationFn:e=>A.request(u,e),onSuccess:(e,t)=>(y(t.to?`Your absence is set.`:`Your absence has ended.`),A.refresh())}),b={to:!m&&`Choose who stands in for you.`,first:!K&&`Give your first day away.`,last:!s&&`Give your last day away.`||s<K&&`It must not be before the first day.`||s<t&&`It must not be in the past.`},h=a.error instanceof v&&a.error.field===`to`?C(a.error):void 0,g=(e,t)=>W.jsx(S,{type:`date`,max:`9998-12-31`,label:t,value:{first:K,last:s}[e],error:d&&b[e],onChange:t=>I({first:K,last:s,[e]:t.target.value})});return W.jsx(`form`,{onSubmit:e=>{e.preventDefault(),f(!0),Object.values(b).some(Boolean)||a.mutate({to:m,from:Z(K),until:Z(s,1)})},children:W.jsxs(D,{children:[W.jsxs(z,{cols:{base:1,sm:3},children:[W.jsx(L,{label:`Stand-in`,value:m,error:d&&b.to||h,onChange:e=>{r(e),a.reset()}}),g(`first`,`First day`),g(`last`,`Last day`)]}),a.error&&!h&&W.jsx(N,{color:`red`,children:x(a.error)}),W.jsxs(p,{gap:`xs`,children:[W.jsx(_,{type:`submit`,loading:a.isPending,children:e?`Save changes`:`Set absence`}),e&&W.jsx(_,{variant:`default`,disabled:a.isPending,onClick:()=>a.mutate({}),children:`End absence`})]})]})})}var te=r(`
  query Profile {
    me {
      id
      name
      email
      title
      groups
      manager {
        name
      }
      outOfOffice {
        ...Absence
      }
    }
  }
`);function ne(){let e=I(A.query(te));return W.jsx(a,{title:`Settings`,size:`narrow`,children:W.jsx(f,{query:e,children:({me:e})=>W.jsxs(W.Fragment,{children:[W.jsx($,{absence:e.outOfOffice??null}),W.jsx(Y,{user:e.id,email:e.email??null}),W.jsx(o,{title:`Your details`,children:W.jsxs(n,{children:[W.jsx(M,{label:`Name`,children:e.name}),W.jsx(M,{label:`E-mail`,children:e.email??`–`}),W.jsx(M,{label:`Job title`,children:e.title??`–`}),W.jsx(M,{label:`Manager`,children:e.manager?W.jsx(j,{name:e.manager.name}):`–`}),W.jsx(M,{label:`Groups`,children:e.groups.map(E).join(`, `)||`–`})]})})]})})})}export{ne as default};