import{t as s}from"./Alert-BXwSZf8j.js";import{At as e,Br as l,Cn as S,Dn as i,Ft as x,Gt as R,Jr as t,Jt as T,Kr as n,Mr as u,Mt as D,O,Pt as p,Qt as m,Rt as h,W,Wr as _,Wt as v,Zt as B,_t as C,a,ar as r,b,br as w,c,ct as E,d,f,fn as k,fr as A,gn as j,hn as M,jt as N,k as ee,ln as P,lt as F,mr as te,mt as I,n as ne,nt as L,o,qt as re,ri,rr as z,s as ae,u as oe,ur,ut,y,yt as le,z as ue,zr as de}from"./index-BCUMBc_N.js";import{n as et,t as tt}from"./useForm-DxJLb924.js";import{a as nt,n as rt}from"./SlipTimeline-IryPPnZf.js";import{a as it}from"./Value-O82bTEcK.js";import{t as V}from"./Textarea-Cr008WUt.js";import{t as at}from"./Modal-BS-0ahPL.js";import{n as ot,t as st}from"./PrincipalPicker-C5FIywKM.js";import{n as ct,r as lt}from"./typed-Cg6S_vJc.js";import{t as ce}from"./TypedInput-CfiFyy0R.js";var[dt,en]=n(`List component was not found in tree`),H={root:`m_abbac491`,item:`m_abb6bec2`,itemWrapper:`m_75cd9f71`,itemIcon:`m_60f83e5b`},U=te(),g=r(e=>{let{classNames:t,className:n,style:r,styles:i,vars:x,icon:R,children:s,mod:T,...l}=A(`ListItem`,null,e),u=en(),D=R||u.icon,O={classNames:t,styles:i};return U.jsx(z,{...u.getStyles(`item`,{...O,className:n,style:r}),component:`li`,mod:[{"with-icon":!!D,centered:u.center},T],...l,children:U.jsxs(`div`,{...u.getStyles(`itemWrapper`,O),children:[D&&U.jsx(`span`,{...u.getStyles(`itemIcon`,O),children:D}),U.jsx(`span`,{...u.getStyles(`itemLabel`,O),children:s})]})})});g.classes=H,g.displayName=`@mantine/core/ListItem`;var tn={type:`unordered`},G=w((e,{size:t,spacing:n})=>({root:{"--list-fz":de(t),"--list-lh":l(t),"--list-spacing":_(n)}})),K=r(e=>{let t=A(`List`,tn,e),{classNames:n,className:r,style:i,styles:x,unstyled:R,vars:s,children:T,type:l,withPadding:u,icon:D,spacing:O,center:p,listStyleType:m,mod:h,attributes:W,..._}=t,v=ur({name:`List`,classes:H,props:t,className:r,style:i,classNames:n,styles:x,unstyled:R,attributes:W,vars:s,varsResolver:G});return U.jsx(dt,{value:{center:p,icon:D,getStyles:v},children:U.jsx(z,{...v(`root`,{style:{listStyleType:m}}),component:l===`unordered`?`ul`:`ol`,mod:[{"with-padding":u,type:D?`none`:m},h],..._,children:T})})});K.classes=H,K.varsResolver=G,K.displayName=`@mantine/core/List`,K.Item=g;var nn=N(`outline`,`external-link`,`ExternalLink`,[[`path`,{d:`M12 6h-6a2 2 0 0 0 -2 2v10a2 2 0 0 0 2 2h10a2 2 0 0 0 2 -2v-6`,key:`svg-0`}],[`path`,{d:`M11 13l9 -9`,key:`svg-1`}],[`path`,{d:`M15 4h5v5`,key:`svg-2`}]]),q=N(`outline`,`info-circle`,`InfoCircle`,[[`path`,{d:`M3 12a9 9 0 1 0 18 0a9 9 0 0 0 -18 0`,key:`svg-0`}],[`path`,{d:`M12 9h.01`,key:`svg-1`}],[`path`,{d:`M11 12h1v4h1`,key:`svg-2`}]]),J=ri(t(),1),Y={columns:`_columns_10rgl_1`,actions:`_actions_10rgl_13`},X=new Map;function Z(e){let t=e._draft;return{edits:t?.data??{},comment:t?.comment??``}}var rn=e=>X.get(e.id)??Z(e),an=e=>X.delete(e.id);function on({id:e},{edits:t,comment:n},r){J.useEffect(()=>{r?X.set(e,{edits:t,comment:n}):X.delete(e)},[e,t,n,r]),u(`beforeunload`,e=>{r&&e.preventDefault()})}var sn=F(`
  mutation SaveDraft($id: ID!, $data: JSON, $comment: String) {
    taskSave(id: $id, data: $data, comment: $comment) {
      id
    }
  }
`);function cn({task:e,blank:t,form:n,computed:r,firstComment:s,revision:T,onConflict:l}){let[u,D]=J.useState(s),[p,m]=J.useState(()=>JSON.stringify(Z(e))),W={edits:n.edits,comment:u},_=JSON.stringify(W)!==p,v=T!==void 0;on(e,W,_&&v);let C=async(e,t)=>{let r=[`CONFLICT`,`FORBIDDEN`,`NOT_FOUND`].includes(R(e)??``);!n.refuse(e)&&!(r&&await l())&&b(e,t)},a=B({mutationFn:async r=>{let i=await n.prepare({action:r.name,confirmed:r.require});if(!i)return;let R=t.fields.filter(({name:t,definition:n})=>Object.hasOwn(Z(e).edits,t)&&n.visible),s=Object.fromEntries(R.map(({name:e,value:t})=>[e,t]));await h.request(oe,{id:e.id,action:r.name,data:{...s,...i},comment:u.trim(),revision:T}),an(e),y(`${L(r)}: done for ${e._folio}.`),x(f())},onError:(e,t)=>C(e,`${L(t)} was not done`)}),S=B({mutationFn:async()=>{let t=n.prepareDraft();t&&(await h.request(sn,{id:e.id,data:t,comment:u}),m(JSON.stringify(W)),y(`Your draft is saved. The task is yours until you finish or release it.`))},onError:e=>C(e,`The draft was not saved`)}),w=t.clientEvent?.actions??[],c=O().get(`action`),E=w.find(({name:e})=>e===c),d=J.useEffectEvent(()=>{E&&n.prepare({action:E.name,confirmed:E.require}).catch(b)});if(J.useEffect(()=>d(),[]),!v&&Object.keys(n.edits).length===0&&!u)return null;let k=a.isPending||S.isPending||n.uploading;return U.jsx(o,{title:v?`Your response`:`What you typed`,children:U.jsxs(P,{children:[U.jsx(et,{form:n,computed:r}),U.jsx(V,{label:`Comment`,placeholder:`Optional. Everyone who follows this request can read it.`,autosize:!0,minRows:2,maxRows:10,value:u,onChange:({currentTarget:e})=>D(e.value)}),v&&U.jsxs(i,{gap:`xs`,className:Y.actions,children:[w.map(e=>U.jsx(M,{variant:e===(E??w[0])?`filled`:`default`,loading:a.isPending&&a.variables.name===e.name,disabled:n.uploading,onClick:()=>k||a.mutate(e),children:L(e)},e.name)),U.jsx(M,{variant:`subtle`,color:`gray`,ml:`auto`,loading:S.isPending,onClick:()=>k||S.mutate(),children:`Save draft`})]})]})})}var Q=U.jsx(e,{size:18,"aria-hidden":!0});function ln({task:{_status:e,_owner:t,_instance:n}},r){let i=t?.id===r?`You have`:`${t?.name??`Someone`} has`;return e===`COMPLETED`?`${i} completed this task`:e===`WITHDRAWN`?`This task was withdrawn`:n._state===`SUSPENDED`?`This request is on hold`:t&&t.id!==r?`${i} taken this task`:`This task is someone else's`}function un({work:e,lost:t,wasMine:n}){let r=ln(e,I().id);return U.jsx(s,{color:n?`orange`:`gray`,radius:`lg`,icon:n?Q:U.jsx(q,{size:18,"aria-hidden":!0}),title:t?`Someone else was first, or the task was withdrawn`:r,children:U.jsxs(P,{gap:`xs`,align:`start`,children:[U.jsxs(S,{size:`sm`,children:[`There is nothing for you to do here now.`,n&&` Anything that you typed is still below.`]}),U.jsx(M,{component:D,href:f(),variant:`default`,size:`xs`,children:`Back to the inbox`})]})})}var dn=e=>e.length>120?`${e.slice(0,120)}…`:e||`nothing`;function er({before:e,after:t,onSeen:n}){let r=t.fields.flatMap(({name:t,definition:n,value:r})=>{let i=e.fields.find(e=>e.name===t)?.value??null;return JSON.stringify(i)===JSON.stringify(r)?[]:[`${L(n)}: from ${dn(W(n,i))} to ${dn(W(n,r))}`]});return U.jsx(s,{color:`orange`,radius:`lg`,icon:Q,title:`The data changed while you had this open`,children:U.jsxs(P,{gap:`xs`,align:`start`,children:[U.jsx(K,{size:`sm`,className:`prose`,children:r.map(e=>U.jsx(K.Item,{children:e},e))}),U.jsx(S,{size:`sm`,children:`Nothing has been sent, and what you typed is kept. Check it, and then choose your action.`}),U.jsx(M,{variant:`default`,size:`xs`,onClick:n,children:`I have seen this`})]})})}var tr=F(`
  mutation OpenTask($id: ID!) {
    taskOpen(id: $id) {
      id
    }
  }
`),nr=F(`
  mutation ReleaseTask($id: ID!) {
    taskRelease(id: $id) {
      id
    }
  }
`),rr=F(`
  mutation SleepTask($id: ID!, $at: DateTime) {
    taskSleep(id: $id, until: $at) {
      id
    }
  }
`),ir=F(`
  mutation SetTaskDue($id: ID!, $at: DateTime) {
    taskSetDue(id: $id, at: $at) {
      id
    }
  }
`),ar=F(`
  mutation RedirectTask($id: ID!, $to: String!, $comment: String) {
    taskRedirect(id: $id, to: $to, comment: $comment) {
      id
    }
  }
`),or=F(`
  mutation DelegateTask($id: ID!, $to: String!, $comment: String) {
    taskDelegate(id: $id, to: $to, comment: $comment) {
      id
    }
  }
`),sr=F(`
  mutation AddTaskApprover($id: ID!, $to: String!) {
    taskAddApprover(id: $id, user: $to) {
      id
    }
  }
`),cr=F(`
  mutation SendTaskBack($id: ID!, $to: String, $comment: String) {
    taskSendBack(id: $id, activity: $to, comment: $comment) {
      id
    }
  }
`),lr={OPEN:{label:`Take`,run:({id:e})=>h.request(tr,{id:e}),done:`The task is yours, and off your colleagues' inboxes.`},RELEASE:{label:`Release`,run:({id:e})=>h.request(nr,{id:e}),done:`The task is available again.`},WAKE:{label:`Wake`,run:({id:e})=>h.request(d,{id:e}),done:`The task is back in the inbox.`},SLEEP:{label:`Snooze`,dialog:{says:`The task leaves your inbox until then or, with no time, until you wake it. Its deadline runs on.`,asks:`moment`,field:`Until`},run:({id:e,at:t})=>h.request(rr,{id:e,at:t}),done:`The task is snoozed.`,leaves:!0},REDIRECT:{label:`Hand over`,dialog:{says:`They get the task instead of those who have it now.`,asks:`principal`,field:`To`,comment:!0},run:({id:e,to:t,comment:n})=>h.request(ar,{id:e,to:t,comment:n}),done:`The task is handed over.`,leaves:!0},DELEGATE:{label:`Share`,dialog:{says:`They get the task too, and whoever is first does it.`,asks:`principal`,field:`With`,comment:!0},run:({id:e,to:t,comment:n})=>h.request(or,{id:e,to:t,comment:n}),done:`The task is shared.`},ADD_APPROVER:{label:`Add an approver`,dialog:{says:`They get a say of their own in this step.`,asks:`user`,field:`Person`},run:({id:e,to:t})=>h.request(sr,{id:e,to:t}),done:`The approver is added.`},SEND_BACK:{label:`Send back`,dialog:{says:`The request returns to an earlier step, and goes on from there.`,asks:`activity`,field:`To`,comment:!0},run:({id:e,to:t,comment:n})=>h.request(cr,{id:e,to:t,comment:n}),done:`The request is sent back.`,leaves:!0},SET_DUE:{label:`Move the deadline`,dialog:{says:`With no time, the task has no deadline.`,asks:`moment`,field:`Due`},run:({id:e,at:t})=>h.request(ir,{id:e,at:t}),done:`The deadline is moved.`}};function se({work:e,refresh:t}){let[n,r]=J.useState(),i=async(n,i={})=>{await n.run({id:e.task.id,to:``,at:null,comment:``,...i}),y(n.done),r(void 0),n.leaves?x(f()):t()},R=e.form.operations.flatMap(e=>lr[e]??[]);return R.length===0?null:U.jsxs(U.Fragment,{children:[U.jsxs(k,{position:`bottom-end`,children:[U.jsx(k.Target,{children:U.jsx(M,{variant:`default`,"aria-label":`More for this task`,rightSection:U.jsx(nt,{size:15,"aria-hidden":!0}),children:`More`})}),U.jsx(k.Dropdown,{miw:180,children:R.map(e=>U.jsxs(k.Item,{onClick:()=>e.dialog?r(e):void i(e).catch(b),children:[e.label,e.dialog&&`…`]},e.label))})]}),n?.dialog&&U.jsx(ei,{label:n.label,...n.dialog,work:e,run:e=>i(n,e),close:()=>r(void 0)})]})}function dr(e){let t=new Date;return t.setDate(t.getDate()+e),t.setHours(9,0,0,0),t.toISOString()}function ei({label:e,says:t,asks:n,field:r,comment:x,work:R,run:s,close:l}){let{sendBackTo:u}=R.form,[D,O]=J.useState(()=>n===`moment`?dr(1):n===`activity`?u[0]?.name:null),[p,m]=J.useState(``),{mutate:h,isPending:W,error:_,reset:C}=B({mutationFn:async()=>{if(ct(D))throw Error(D._problem);if(!D&&n!==`moment`)throw Error(lt);await s({to:D,at:D,comment:p.trim()})}}),a={label:r,error:_&&(_ instanceof v?re(_):T(_)),value:D,onChange:e=>{O(e),C()}};return U.jsx(at,{opened:!0,onClose:l,title:e,children:U.jsx(`form`,{onSubmit:e=>{e.preventDefault(),h()},children:U.jsxs(P,{children:[U.jsx(S,{size:`sm`,c:`dimmed`,children:t}),n===`moment`?U.jsxs(`div`,{children:[U.jsx(ce,{...a,type:`DateTime`}),U.jsx(i,{gap:6,mt:8,children:Object.entries({Tomorrow:1,"In 3 days":3,"In a week":7}).map(([e,t])=>U.jsx(M,{variant:`default`,size:`xs`,onClick:()=>a.onChange(dr(t)),children:e},e))})]}):n===`activity`?U.jsx(ot,{...a,allowDeselect:!1,data:u.map(e=>({value:e.name,label:L(e)}))}):U.jsx(st,{...a,groups:n===`principal`,"data-autofocus":!0}),x&&U.jsx(V,{label:`Comment`,placeholder:`Optional`,rows:2,value:p,onChange:({currentTarget:e})=>m(e.value)}),U.jsxs(i,{justify:`end`,gap:`xs`,children:[U.jsx(M,{variant:`default`,onClick:l,children:`Cancel`}),U.jsx(M,{type:`submit`,loading:W,children:e})]})]})})})}var ti=F(`
  query Task($task: ID!) {
    worklist(first: 0) {
      eventCursor
    }
    task(id: $task) {
      id
      _folio
      _process
      _status
      _owner {
        id
        name
      }
      _instructions
      _url(platform: "WEB")
      _createdAt
      _dueAt
      _draft
      _instance {
        id
        _state
        _originator {
          name
        }
      }
    }
    routeslipForm(task: $task) {
      ...Form
      operations
      sendBackTo {
        name
        label
      }
      clientEvent {
        name
        label
        description
        edit
        actions {
          name
          label
          require
        }
      }
    }
  }
`),$=e=>e?.task&&e.routeslipForm?{task:e.task,form:e.routeslipForm}:void 0;function ni(){let{id:e=``}=p();return U.jsx(ie,{id:e},e)}function ie({id:e}){let t=function(e){let t=m({...h.query(ti,{task:e},{exact:!0}),gcTime:0}),[n,r]=J.useState();!n&&t.data&&r(t.data.worklist.eventCursor);let i=()=>void t.refetch();return ut(ne,n?{after:n}:null,{onGap:i,onData:({worklistChanges:{taskId:t}})=>{t&&t!==e||i()}}),t}(e),[n,r]=J.useState(t.data);$(t.data)&&t.data!==n&&r(t.data);let i=$(n);return i?U.jsx(ii,{work:i,lost:!$(t.data),refresh:async()=>$((await t.refetch()).data)}):U.jsx(a,{title:`Task`,back:{href:f(),label:`Inbox`},children:U.jsx(C,{query:t,children:()=>U.jsx(le,{what:`task`})})})}function ii({work:e,lost:t,refresh:n}){let{task:r}=e,i=!t&&e.form.operations.includes(`ACT`),[x,R]=J.useState(i?e.form:void 0);i&&e.form!==x&&R(e.form);let T=x??e.form,[l,u]=J.useState({revision:T.revision,since:T}),[O]=J.useState(()=>rn(r)),p=tt({task:r.id},T,{initial:O.edits,live:i}),m=E().data?.find(({name:e})=>e===r._process),h=T.clientEvent,W=r._instructions??h?.description,_=ee(r._url),v=p.fields.some(({field:e,editable:t})=>t&&h?.edit.includes(e.name)),B=p.fields.filter(({field:e,value:t,editable:n})=>!n&&!ue(t)&&!(v&&e.computed)),C=r._owner?.id===I().id?`Taken by you`:`Taken by ${r._owner?.name??``}`;return U.jsx(a,{title:r._folio,back:{href:f(),label:`Inbox`},status:!t&&U.jsxs(U.Fragment,{children:[e.form.operations.length>0&&U.jsx(ae,{at:r._dueAt}),r._status===`OPEN`&&U.jsx(j,{color:`blue`,children:C}),r._status===`SLEEPING`&&U.jsx(j,{color:`gray`,children:`Snoozed`})]}),description:U.jsxs(U.Fragment,{children:[[L(m??{name:r._process}),h&&L(h),`from ${r._instance._originator.name}`].join(` · `),` ·`,` `,U.jsx(c,{at:r._createdAt})]}),actions:!t&&U.jsx(se,{work:e,refresh:n}),children:U.jsxs(`div`,{className:Y.columns,children:[U.jsxs(P,{miw:0,children:[!i&&U.jsx(un,{work:e,lost:t,wasMine:!!x}),i&&l.since.revision!==T.revision&&U.jsx(er,{before:l.since,after:T,onSeen:()=>u({revision:T.revision,since:T})}),(!!W||_)&&U.jsx(s,{role:`note`,variant:`light`,icon:U.jsx(q,{size:18,"aria-hidden":!0}),radius:`lg`,children:U.jsxs(P,{gap:`xs`,align:`start`,children:[W&&U.jsx(S,{size:`sm`,className:`prose`,children:W}),_&&U.jsxs(M,{component:`a`,href:_.href,target:`_blank`,rel:`noopener noreferrer`,variant:`default`,size:`xs`,maw:`100%`,rightSection:U.jsx(nn,{size:14,"aria-hidden":!0}),children:[`Open the form on `,_.host]})]})}),B.length>0&&U.jsx(o,{title:`Details`,children:U.jsx(it,{fields:B.map(({field:e})=>e),values:Object.fromEntries(B.map(({field:e,value:t})=>[e.name,t]))})}),x&&U.jsx(cn,{task:r,blank:x,form:p,computed:v,firstComment:O.comment,revision:i?l.revision:void 0,onConflict:async()=>{let e=await n();return e&&u({...l,revision:e.form.revision}),window.scrollTo({top:0}),!e?.form.operations.includes(`ACT`)||e.form.revision!==l.revision}})]}),!t&&U.jsx(o,{title:`Routing slip`,actions:U.jsx(M,{component:D,href:`/instances/${r._instance.id}`,variant:`subtle`,size:`compact-sm`,children:`View request`}),children:U.jsx(rt,{instance:r._instance.id})})]})})}export{ni as default};