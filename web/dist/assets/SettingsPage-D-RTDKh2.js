import{Cn as O,Dn as C,J,Jr as e,Jt as i,K,Qt as E,Rt as s,Wt as I,Yt as x,Z,Zt as d,_t as f,a,b,cn as h,ct as g,dn as _,gn as v,hn as A,j,l,ln as S,lt as t,mr as m,nt as T,o,qt as D,ri as r,tt as k,y}from"./index-BCUMBc_N.js";import{n,t as M}from"./Value-O82bTEcK.js";import{t as N}from"./Alert-BXwSZf8j.js";import{t as P}from"./Divider-C92JOHRv.js";import{t as F}from"./labels-C6DW-DLY.js";import{c,t as L}from"./PrincipalPicker-C5FIywKM.js";import{t as R}from"./Modal-BS-0ahPL.js";import{t as z}from"./SimpleGrid-DUGFBZf7.js";var B=r(e(),1),V={INSTANCE_STARTED:`A request starts`,TASK_COMPLETED:`Someone acts`,DATA_CHANGED:`Data changes`,ESCALATED:`A deadline passes`,INSTANCE_FAILED:`A request fails`,INSTANCE_CANCELLED:`A request is cancelled`,INSTANCE_COMPLETED:`A request is completed`},H={"":`At once`,"1h":`Hourly digest`,"1d":`Daily digest`,"7d":`Weekly digest`},U=e=>({_originator:{eq:e}}),W=m(),G=t(`
  mutation Subscribe($kinds: [EventKind!], $process: String, $where: JSON, $digest: String) {
    notificationSubscribe(kinds: $kinds, process: $process, where: $where, digest: $digest) {
      id
    }
  }
`);function p({user:e,onClose:t}){let m=g().data??[],[r,K]=B.useState(``),[E,I]=B.useState(!1),[x,Z]=B.useState([`INSTANCE_COMPLETED`]),[f,a]=B.useState(``),b=d({mutationFn:()=>s.request(G,{kinds:x,process:r||null,where:r&&E?U(e):null,digest:f||null}),onSuccess:async()=>{await s.refresh(),y(`The notification is added.`),t()}});return W.jsx(R,{opened:!0,onClose:t,title:`Add a notification`,children:W.jsx(`form`,{onSubmit:e=>{e.preventDefault(),x.length>0&&b.mutate()},children:W.jsxs(S,{children:[W.jsx(_,{label:`Process`,"data-autofocus":!0,data:[{value:``,label:`All processes`},...m.map(e=>({value:e.name,label:T(e)}))],value:r,onChange:e=>K(e.target.value)}),r&&W.jsx(c,{label:`Only requests that I started`,checked:E,onChange:e=>I(e.target.checked)}),W.jsx(c.Group,{label:`Mail me when`,value:x,onChange:Z,error:x.length===0&&`Choose at least one.`,children:W.jsx(S,{gap:`xs`,my:`xs`,children:Object.entries(V).map(([e,t])=>W.jsx(c,{value:e,label:t},e))})}),W.jsx(_,{label:`How often`,data:Object.entries(H).map(([e,t])=>({value:e,label:t})),value:f,onChange:e=>a(e.target.value)}),b.error&&W.jsx(N,{color:`red`,children:i(b.error)}),W.jsxs(C,{justify:`end`,children:[W.jsx(A,{variant:`default`,onClick:t,children:`Back`}),W.jsx(A,{type:`submit`,loading:b.isPending,children:`Add`})]})]})})})}var q=t(`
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
`),w=t(`
  mutation Unsubscribe($id: ID!) {
    notificationUnsubscribe(id: $id) {
      id
    }
  }
`);function Y({user:e,email:t}){let m=E(s.query(q)),[r,i]=B.useState(!1);return W.jsxs(o,{title:`Notifications`,actions:W.jsx(A,{size:`xs`,variant:`default`,onClick:()=>i(!0),children:`Add a notification`}),children:[t?W.jsxs(O,{size:`sm`,c:`dimmed`,className:`prose`,children:[`Mail goes to `,t,`. A process may mail you about your tasks by itself; here you can ask for news of the requests that you may view.`]}):W.jsx(N,{color:`orange`,children:`You get no mail, because the directory has no address for you. Ask an administrator to add one.`}),W.jsx(f,{query:m,children:({notificationSubscriptions:t})=>t.map(t=>W.jsxs(B.Fragment,{children:[W.jsx(P,{my:`sm`,color:`var(--line)`}),W.jsx(X,{subscription:t,user:e})]},t.id))}),r&&W.jsx(p,{user:e,onClose:()=>i(!1)})]})}function X({subscription:e,user:t}){let{id:m,kinds:r,process:i,event:K,object:E,where:I,digest:Z,problem:f}=e,a=g().data,h=d({mutationFn:()=>s.request(w,{id:m}),onSuccess:()=>y(`The notification is removed.`),onError:e=>b(e),onSettled:()=>s.refresh(q)}),_=I?JSON.stringify(I):``,v=i?F(a,i).process:k(K??E??`All processes`),j=_===JSON.stringify(U(t))?`${v}, your own`:_?`${v}, where ${_}`:v;return W.jsxs(C,{justify:`space-between`,wrap:`nowrap`,children:[W.jsxs(`div`,{children:[W.jsx(O,{size:`sm`,fw:600,className:`prose`,children:j}),W.jsx(O,{size:`sm`,c:`dimmed`,children:[H[Z??``]??`Digest after ${Z}`,...r?.map(e=>V[e]??k(e))??[`Every event`]].join(` · `)}),f&&W.jsxs(O,{size:`sm`,c:`red`,className:`prose`,children:[x(f),` Nothing is sent until that is mended.`]})]}),W.jsx(A,{size:`xs`,variant:`default`,flex:`none`,"aria-label":`Remove ${j}`,loading:h.isPending,onClick:()=>h.mutate(),children:`Remove`})]})}t(`
  fragment Absence on RouteslipAbsence {
    from
    until
    to {
      id
      name
    }
  }
`);var u=t(`
  mutation SetAbsence($to: String, $from: DateTime, $until: DateTime) {
    outOfOfficeSet(to: $to, from: $from, until: $until) {
      id
    }
  }
`),Q=({from:e,until:t})=>({first:J(e).day,last:J(Date.parse(t)-1).day});function $({absence:e}){let t=l(),m=e&&Q(e),r=e&&Date.parse(e.from)<=t;return W.jsxs(o,{title:`Out of office`,actions:e&&W.jsx(v,{color:r?`orange`:`blue`,children:r?`Away now`:`Planned`}),children:[W.jsx(O,{size:`sm`,c:e?void 0:`dimmed`,mb:`md`,children:e&&m?`${e.to.name} stands in for you from ${K(m.first)} through ${K(m.last)}.`:`While you are away, a stand-in gets the tasks that name you, old and new. You keep them too.`}),W.jsx(ee,{absence:e,today:J(t).day},JSON.stringify(e))]})}function ee({absence:e,today:t}){let[m,r]=B.useState(e?.to.id??null),[{first:K,last:E},x]=B.useState(e?Q(e):{first:t,last:``}),[f,a]=B.useState(!1),b=d({mutationFn:e=>s.request(u,e),onSuccess:(e,t)=>(y(t.to?`Your absence is set.`:`Your absence has ended.`),s.refresh())}),g={to:!m&&`Choose who stands in for you.`,first:!K&&`Give your first day away.`,last:!E&&`Give your last day away.`||E<K&&`It must not be before the first day.`||E<t&&`It must not be in the past.`},_=b.error instanceof I&&b.error.field===`to`?D(b.error):void 0,v=(e,t)=>W.jsx(h,{type:`date`,max:`9998-12-31`,label:t,value:{first:K,last:E}[e],error:f&&g[e],onChange:t=>x({first:K,last:E,[e]:t.target.value})});return W.jsx(`form`,{onSubmit:e=>{e.preventDefault(),a(!0),Object.values(g).some(Boolean)||b.mutate({to:m,from:Z(K),until:Z(E,1)})},children:W.jsxs(S,{children:[W.jsxs(z,{cols:{base:1,sm:3},children:[W.jsx(L,{label:`Stand-in`,value:m,error:f&&g.to||_,onChange:e=>{r(e),b.reset()}}),v(`first`,`First day`),v(`last`,`Last day`)]}),b.error&&!_&&W.jsx(N,{color:`red`,children:i(b.error)}),W.jsxs(C,{gap:`xs`,children:[W.jsx(A,{type:`submit`,loading:b.isPending,children:e?`Save changes`:`Set absence`}),e&&W.jsx(A,{variant:`default`,disabled:b.isPending,onClick:()=>b.mutate({}),children:`End absence`})]})]})})}var te=t(`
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
`);function ne(){let e=E(s.query(te));return W.jsx(a,{title:`Settings`,size:`narrow`,children:W.jsx(f,{query:e,children:({me:e})=>W.jsxs(W.Fragment,{children:[W.jsx($,{absence:e.outOfOffice??null}),W.jsx(Y,{user:e.id,email:e.email??null}),W.jsx(o,{title:`Your details`,children:W.jsxs(n,{children:[W.jsx(M,{label:`Name`,children:e.name}),W.jsx(M,{label:`E-mail`,children:e.email??`–`}),W.jsx(M,{label:`Job title`,children:e.title??`–`}),W.jsx(M,{label:`Manager`,children:e.manager?W.jsx(j,{name:e.manager.name}):`–`}),W.jsx(M,{label:`Groups`,children:e.groups.map(k).join(`, `)||`–`})]})})]})})})}export{ne as default};