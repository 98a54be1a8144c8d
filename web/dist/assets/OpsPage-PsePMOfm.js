import{$t as u,Ar as ae,Cn as le,Ct as lt,D as i,Dr as a,Gt as o,Jt as s,M as c,Mr as j,Mt as e,Nt as d,O,On as p,P as m,Pr as ee,Pt as te,Qt as ne,Rn as re,Rt as h,Sn as ie,Tn as t,Vt as oe,Wt as se,Xt as ce,Yr as n,_n as g,_t as _,a as ue,an as de,at as et,b as tt,bt as nt,c as v,cn as rt,ct as it,dr,en as ot,et as y,fn as b,fr as st,gn as x,gt as ct,hr as r,ht as S,ii as ut,in as dt,ir as en,it as C,k as tn,l as nn,ln as w,lr,lt as T,mt as an,nt as on,o as E,or as sn,pr as cn,pt as ln,q,rn as un,tn as dn,un as f,ut as er,wn as tr,xt as nr,y as rr,yt as ir,zt as k}from"./index-BTJab30f.js";import{a as ar,c as A,d as or,f as sr,i as cr,l,o as rn,s as ur,t as M,u as at}from"./PrincipalPicker-Be7p5qD9.js";import{d as ei,l as ti,o as ni,r as ri,t as ii,u as ai}from"./RepairPanel-DGnbON-s.js";import{t as oi}from"./Alert-ZcGkLu4J.js";import{t as si}from"./IconCircleCheck-IheYO9rF.js";import{t as ci}from"./FormDialog-D4rNx7pQ.js";import{a as li,i as ui,o as di}from"./useForm-DC_KVx1g.js";import{n as ea}from"./labels-ChBI5FPk.js";import{t as N}from"./Code-B5PKq2kU.js";import{t as ta}from"./Textarea-DbLtab5i.js";var P=ut(n(),1);function na(e={}){let t=e.timeout??2e3,[n,r]=P.useState(null),[i,a]=P.useState(!1),o=P.useRef(null),s=P.useRef(0);P.useEffect(()=>()=>{s.current+=1,window.clearTimeout(o.current)},[]);let c=e=>{window.clearTimeout(o.current),o.current=window.setTimeout(()=>a(!1),t),a(e)};return{copy:e=>{let t=++s.current;`clipboard`in navigator?navigator.clipboard.writeText(e).then(()=>{t===s.current&&(r(null),c(!0))}).catch(e=>{t===s.current&&(r(e),a(!1))}):r(Error(`useClipboard: navigator.clipboard is not supported`))},reset:()=>{s.current+=1,a(!1),r(null),window.clearTimeout(o.current)},error:n,copied:i}}var F=r(),ra={timeout:1e3};function I(e){let{children:t,timeout:n,value:r,...i}=cn(`CopyButton`,ra,e),a=na({timeout:n});return F.jsx(F.Fragment,{children:t({copy:()=>a.copy(r),copied:a.copied,...i})})}I.displayName=`@mantine/core/CopyButton`;function ia({data:e,value:t}){let n=t.map(e=>e.trim().toLowerCase());return e.reduce((e,t)=>(ur(t)?e.push({group:t.group,items:t.items.filter(e=>n.indexOf(e.label.toLowerCase().trim())===-1)}):n.indexOf(t.label.toLowerCase().trim())===-1&&e.push(t),e),[])}function aa({splitChars:e,allowDuplicates:t,maxTags:n,value:r,currentTags:i,isDuplicate:a,onDuplicate:o}){let s=e?e.reduce((e,t)=>e.flatMap(e=>e.split(t)),[r]).map(e=>e.trim()).filter(e=>e!==``):[r],c=[];if(t)c.push(...i,...s);else{c.push(...i);for(let e of s)(a?e=>a(e,c):e=>c.some(t=>t.toLowerCase()===e.toLowerCase()))(e)?o?.(e):c.push(e)}return n?c.slice(0,n):c}var oa={maxTags:1/0,acceptValueOnBlur:!0,splitChars:[`,`],hiddenInputValuesDivider:`,`,openOnFocus:!0,size:`sm`},L=sn(e=>{let t=cn([`Input`,`InputWrapper`,`TagsInput`],oa,e),{classNames:n,className:r,style:i,styles:a,unstyled:o,vars:s,size:c,value:u,defaultValue:d,onChange:O,onKeyDown:p,maxTags:m,allowDuplicates:te,onDuplicate:ne,variant:re,data:h,dropdownOpened:oe,defaultDropdownOpened:se,onDropdownOpen:ce,onDropdownClose:le,selectFirstOptionOnChange:g,selectFirstOptionOnDropdownOpen:_,onOptionSubmit:ue,comboboxProps:de,filter:et,limit:tt,withScrollArea:nt,maxDropdownHeight:v,floatingHeight:rt,searchValue:it,defaultSearchValue:ot,onSearchChange:y,readOnly:b,disabled:x,splitChars:ct,onFocus:lt,onBlur:S,onPaste:ut,radius:dt,rightSection:en,rightSectionWidth:C,rightSectionPointerEvents:tn,rightSectionProps:nn,leftSection:w,leftSectionWidth:T,leftSectionPointerEvents:an,leftSectionProps:on,inputContainer:E,inputWrapperOrder:sn,withAsterisk:ln,required:q,labelProps:un,descriptionProps:dn,errorProps:f,successProps:er,wrapperProps:tr,description:nr,label:rr,error:ir,success:k,withErrorStyles:A,withSuccessStyles:sr,name:ur,form:M,id:ei,clearable:ti,clearSectionMode:ni,clearButtonProps:ri,hiddenInputProps:ii,hiddenInputValuesDivider:ai,mod:oi,renderOption:si,renderPill:ci,onRemove:ea,onClear:N,onMaxTags:ta,scrollAreaProps:na,acceptValueOnBlur:ra,isDuplicate:I,openOnFocus:L,attributes:R,ref:sa,loading:ca,loadingPosition:la,loaderProps:ua,withPillsReorder:da,...eo}=t,z=ee(ei),B=ar({id:z,label:rr,labelProps:un,inputWrapperOrder:sn}),V=ie(h),H=or(V),U=P.useRef(null),W=j(U,sa),G=at({opened:oe,defaultOpened:se,onDropdownOpen:()=>{ce?.(),_&&G.selectFirstOption()},onDropdownClose:()=>{le?.(),G.resetSelectedOption()}}),{styleProps:K,rest:{type:to,autoComplete:no,...ro}}=lr(eo),[D,J]=ae({value:u,defaultValue:d,finalValue:[],onChange:O}),{getPillProps:io,getListProps:ao,handleInputKeyDown:Y}=di({value:D,onChange:J,enabled:da&&!x&&!b}),[X,oo]=ae({value:it,defaultValue:ot,finalValue:``,onChange:y}),Z=e=>{oo(e),G.resetSelectedOption()},Q=dr({name:`TagsInput`,classes:{},props:t,classNames:n,styles:a,unstyled:o}),{resolvedClassNames:so,resolvedStyles:co}=st({props:t,styles:a,classNames:n}),lo=e=>{(I?I(e,D):D.some(t=>t.toLowerCase()===e.toLowerCase()))&&(ne?.(e),!te)?Z(``):D.length>=m?ta?.(e):(ue?.(e),Z(``),e.length>0&&J([...D,e]))},uo=!b&&!x,es=e=>{if(p?.(e),e.defaultPrevented||e.isPropagationStopped())return;let t=X.trim(),{length:n}=t;if(ct.includes(e.key)&&n>0&&(J(aa({splitChars:ct,allowDuplicates:te,maxTags:m,value:X,currentTags:D,isDuplicate:I,onDuplicate:ne})),Z(``),e.preventDefault()),e.key===`Enter`&&n>0&&!e.nativeEvent.isComposing){if(e.preventDefault(),document.querySelector(`#${G.listId} [data-combobox-option][data-combobox-selected]`))return;lo(t)}e.key===`Backspace`&&n===0&&D.length>0&&!e.nativeEvent.isComposing&&!b&&(ea?.(D[D.length-1]),J(D.slice(0,D.length-1))),Y(e)},ts=e=>{if(ut?.(e),!b&&(e.preventDefault(),e.clipboardData)){let t=e.clipboardData.getData(`text/plain`);J(aa({splitChars:ct,allowDuplicates:te,maxTags:m,value:`${X}${t}`,currentTags:D,isDuplicate:I,onDuplicate:ne})),Z(``)}},ns=D.map((e,t)=>{let n=()=>{let n=D.slice();n.splice(t,1),J(n),ea?.(e)},r=io(t);return ci?F.jsx(P.Fragment,{children:ci({option:H[e]||{value:e,label:e,disabled:!1},value:e,onRemove:n,disabled:x||b,reorderProps:r})},`${e}-${t}`):F.jsx(li,{withRemoveButton:!b,onRemove:n,unstyled:o,disabled:x,attributes:R,...Q(`pill`),...r,children:e},`${e}-${t}`)});P.useEffect(()=>{g&&G.selectFirstOption()},[g,D,X]);let rs=F.jsx(l.ClearButton,{...ri,onClear:()=>{J([]),Z(``),U.current?.focus(),G.openDropdown(),N?.()}});return F.jsxs(F.Fragment,{children:[F.jsxs(l,{store:G,classNames:so,styles:co,unstyled:o,size:c,readOnly:b,__staticSelector:`TagsInput`,attributes:R,floatingHeight:rt,onOptionSubmit:e=>{ue?.(e),Z(``),D.length>=m?ta?.(e):J([...D,H[e].value]),G.resetSelectedOption()},...de,children:[F.jsx(l.DropdownTarget,{children:F.jsx(ui,{...K,__staticSelector:`TagsInput`,classNames:so,styles:co,unstyled:o,size:c,className:r,style:i,variant:re,disabled:x,radius:dt,rightSection:en,__clearSection:rs,__clearable:ti&&D.length>0&&!x&&!b,__clearSectionMode:ni,rightSectionWidth:C,rightSectionPointerEvents:tn,rightSectionProps:nn,leftSection:w,leftSectionWidth:T,leftSectionPointerEvents:an,leftSectionProps:on,loading:ca,loadingPosition:la,loaderProps:ua,inputContainer:E,inputWrapperOrder:sn,withAsterisk:ln,required:q,labelProps:un,descriptionProps:dn,errorProps:f,successProps:er,wrapperProps:tr,description:nr,label:rr,error:ir,success:k,withErrorStyles:A,withSuccessStyles:sr,__stylesApiProps:{...t,multiline:!0},id:z,mod:oi,attributes:R,children:F.jsxs(li.Group,{disabled:x,unstyled:o,...Q(`pillsList`),...ao(),children:[ns,F.jsx(l.EventsTarget,{autoComplete:no,withExpandedAttribute:!0,children:F.jsx(ui.Field,{...ro,ref:W,...Q(`inputField`),unstyled:o,onKeyDown:es,onFocus:e=>{lt?.(e),L&&uo&&G.openDropdown()},onBlur:e=>{S?.(e),ra&&lo(X),G.closeDropdown()},onPaste:ts,value:X,onChange:e=>{cr(e)||Z(e.currentTarget.value)},required:q&&D.length===0,disabled:x,readOnly:b,id:z})})]})})}),F.jsx(rn,{data:ia({data:V,value:D}),hidden:b||x,filter:et,search:X,limit:tt,hiddenWhenEmpty:!0,withScrollArea:nt,maxDropdownHeight:v,unstyled:o,labelId:B,"aria-label":B?void 0:eo[`aria-label`],renderOption:si,scrollAreaProps:na})]}),F.jsx(l.HiddenInput,{name:ur,form:M,value:D,valuesDivider:ai,disabled:x,...ii})]})});L.classes={...t.classes,...l.classes},L.displayName=`@mantine/core/TagsInput`;var R=class extends dn{constructor(e,t){super(e,t)}bindMethods(){super.bindMethods(),this.fetchNextPage=this.fetchNextPage.bind(this),this.fetchPreviousPage=this.fetchPreviousPage.bind(this)}setOptions(e){e._type=`infinite`,super.setOptions(e)}getOptimisticResult(e){return e._type=`infinite`,super.getOptimisticResult(e)}fetchNextPage(e){return this.fetch({...e,meta:{fetchMore:{direction:`forward`}}})}fetchPreviousPage(e){return this.fetch({...e,meta:{fetchMore:{direction:`backward`}}})}createResult(e,t){let{state:n}=e,r=super.createResult(e,t),{isFetching:i,isRefetching:a,isError:o,isRefetchError:s}=r,c=n.fetchMeta?.fetchMore?.direction,j=o&&c===`forward`,u=i&&c===`forward`,d=o&&c===`backward`,O=i&&c===`backward`;return{...r,fetchNextPage:this.fetchNextPage,fetchPreviousPage:this.fetchPreviousPage,hasNextPage:un(t,n.data),hasPreviousPage:dt(t,n.data),isFetchNextPageError:j,isFetchingNextPage:u,isFetchPreviousPageError:d,isFetchingPreviousPage:O,isRefetchError:s&&!j&&!d,isRefetching:a&&!u&&!O}}},sa=e(`outline`,`adjustments`,`Adjustments`,[[`path`,{d:`M4 10a2 2 0 1 0 4 0a2 2 0 0 0 -4 0`,key:`svg-0`}],[`path`,{d:`M6 4v4`,key:`svg-1`}],[`path`,{d:`M6 12v8`,key:`svg-2`}],[`path`,{d:`M10 16a2 2 0 1 0 4 0a2 2 0 0 0 -4 0`,key:`svg-3`}],[`path`,{d:`M12 4v10`,key:`svg-4`}],[`path`,{d:`M12 18v2`,key:`svg-5`}],[`path`,{d:`M16 7a2 2 0 1 0 4 0a2 2 0 0 0 -4 0`,key:`svg-6`}],[`path`,{d:`M18 4v1`,key:`svg-7`}],[`path`,{d:`M18 9v11`,key:`svg-8`}]]),ca=e(`outline`,`calendar-time`,`CalendarTime`,[[`path`,{d:`M11.795 21h-6.795a2 2 0 0 1 -2 -2v-12a2 2 0 0 1 2 -2h12a2 2 0 0 1 2 2v4`,key:`svg-0`}],[`path`,{d:`M14 18a4 4 0 1 0 8 0a4 4 0 1 0 -8 0`,key:`svg-1`}],[`path`,{d:`M15 3v4`,key:`svg-2`}],[`path`,{d:`M7 3v4`,key:`svg-3`}],[`path`,{d:`M3 11h16`,key:`svg-4`}],[`path`,{d:`M18 16.496v1.504l1 1`,key:`svg-5`}]]),la=e(`outline`,`history`,`History`,[[`path`,{d:`M12 8l0 4l2 2`,key:`svg-0`}],[`path`,{d:`M3.05 11a9 9 0 1 1 .5 4m-.5 5v-5h5`,key:`svg-1`}]]),ua=e(`outline`,`key`,`Key`,[[`path`,{d:`M16.555 3.843l3.602 3.602a2.877 2.877 0 0 1 0 4.069l-2.643 2.643a2.877 2.877 0 0 1 -4.069 0l-.301 -.301l-6.558 6.558a2 2 0 0 1 -1.239 .578l-.175 .008h-1.172a1 1 0 0 1 -.993 -.883l-.007 -.117v-1.172a2 2 0 0 1 .467 -1.284l.119 -.13l.414 -.414h2v-2h2v-2l2.144 -2.144l-.301 -.301a2.877 2.877 0 0 1 0 -4.069l2.643 -2.643a2.877 2.877 0 0 1 4.069 0`,key:`svg-0`}],[`path`,{d:`M15 9h.01`,key:`svg-1`}]]),da=e(`outline`,`mail`,`Mail`,[[`path`,{d:`M3 7a2 2 0 0 1 2 -2h14a2 2 0 0 1 2 2v10a2 2 0 0 1 -2 2h-14a2 2 0 0 1 -2 -2v-10`,key:`svg-0`}],[`path`,{d:`M3 7l9 6l9 -6`,key:`svg-1`}]]),eo=e(`outline`,`rocket`,`Rocket`,[[`path`,{d:`M4 13a8 8 0 0 1 7 7a6 6 0 0 0 3 -5a9 9 0 0 0 6 -8a3 3 0 0 0 -3 -3a9 9 0 0 0 -8 6a6 6 0 0 0 -5 3`,key:`svg-0`}],[`path`,{d:`M7 14a6 6 0 0 0 -3 6a6 6 0 0 0 6 -3`,key:`svg-1`}],[`path`,{d:`M14 9a1 1 0 1 0 2 0a1 1 0 1 0 -2 0`,key:`svg-2`}]]),z={tabs:`_tabs_he62h_1`,table:`_table_he62h_27`,item:`_item_he62h_72`,code:`_code_he62h_98`};function B({rows:e,keyOf:t,columns:n}){let r=Object.entries(n);return F.jsxs(`table`,{className:z.table,children:[F.jsx(`thead`,{children:F.jsx(`tr`,{children:r.map(([e])=>F.jsx(`th`,{children:e===`Actions`?F.jsx(re,{children:e}):e},e))})}),F.jsx(`tbody`,{children:e.map(e=>F.jsx(`tr`,{children:r.map(([t,n],r)=>r===0?F.jsx(`th`,{scope:`row`,children:n(e)},t):F.jsx(`td`,{"data-label":t,children:F.jsx(`div`,{children:n(e)})},t))},t(e)))})]})}function V({children:e}){return F.jsx(tr,{component:`span`,display:`block`,size:`xs`,c:`dimmed`,fw:400,className:`prose`,children:e})}function H({title:e,note:t,opened:n=!1,children:r}){let[i,a]=P.useState(n);return F.jsxs(`details`,{className:z.item,open:i,onToggle:e=>a(e.currentTarget.open),children:[F.jsxs(`summary`,{children:[F.jsx(ei,{size:16,"aria-hidden":!0}),F.jsxs(en,{component:`span`,miw:0,fw:600,className:`prose`,children:[e,F.jsx(V,{children:t})]})]}),i&&F.jsx(`div`,{children:r})]})}function U({document:e,variables:t,refetchInterval:n,empty:r,children:i}){let a=function(e,t){return ot(e,R,t)}({queryKey:[...h.query(e,t).queryKey,`pages`],queryFn:async({pageParam:n,signal:r})=>(await h.request(e,{...t,first:51,after:n},{signal:r,exact:!0})).rows,initialPageParam:null,getNextPageParam:e=>e.length>50?e[49]?.id:void 0,select:({pages:e})=>e.flatMap(e=>e.slice(0,50)),placeholderData:de,refetchInterval:n});return F.jsxs(F.Fragment,{children:[F.jsx(_,{query:a,children:e=>e.length>0?i(e):r}),a.hasNextPage&&F.jsx(x,{variant:`default`,mt:`sm`,loading:a.isFetchingNextPage,onClick:()=>void a.fetchNextPage(),children:`Show more`})]})}var W=class extends String{__apiType;value;__meta__;constructor(e,t){super(e),this.value=e,this.__meta__=t}toString(){return this.value}},G={"\n  query Policies {\n    policies {\n      name\n      description\n      event\n      about\n      waiting\n      deadLetters\n    }\n  }\n":new W(`
    query Policies {
  policies {
    name
    description
    event
    about
    waiting
    deadLetters
  }
}
    `),"\n  query Letters($first: Int!, $after: ID, $policy: String) {\n    rows: deadLetters(policy: $policy, first: $first, after: $after) {\n      id\n      policy\n      error\n      step\n      attempts\n      event {\n        name\n        at\n        instance\n        data\n      }\n    }\n  }\n":new W(`
    query Letters($first: Int!, $after: ID, $policy: String) {
  rows: deadLetters(policy: $policy, first: $first, after: $after) {
    id
    policy
    error
    step
    attempts
    event {
      name
      at
      instance
      data
    }
  }
}
    `),"\n  mutation RetryLetter($id: ID!) {\n    deadLetterRetry(id: $id)\n  }\n":new W(`
    mutation RetryLetter($id: ID!) {
  deadLetterRetry(id: $id)
}
    `),"\n  mutation DropLetter($id: ID!) {\n    deadLetterDrop(id: $id)\n  }\n":new W(`
    mutation DropLetter($id: ID!) {
  deadLetterDrop(id: $id)
}
    `),"\n  query AllSchedules {\n    schedules {\n      name\n      description\n      at\n      cron\n      rrule\n      timezone\n      paused\n      nextRuns(first: 3)\n      lastRun\n      runs\n    }\n  }\n":new W(`
    query AllSchedules {
  schedules {
    name
    description
    at
    cron
    rrule
    timezone
    paused
    nextRuns(first: 3)
    lastRun
    runs
  }
}
    `),"\n  mutation Pause($name: String!) {\n    schedulePause(name: $name) {\n      name\n    }\n  }\n":new W(`
    mutation Pause($name: String!) {
  schedulePause(name: $name) {
    name
  }
}
    `),"\n  mutation Resume($name: String!) {\n    scheduleResume(name: $name) {\n      name\n    }\n  }\n":new W(`
    mutation Resume($name: String!) {
  scheduleResume(name: $name) {
    name
  }
}
    `),"\n  query AllDeployments($first: Int!, $after: ID) {\n    rows: deployments(first: $first, after: $after) {\n      id\n      project\n      at\n      actor\n      changes\n      schemaChanges\n    }\n  }\n":new W(`
    query AllDeployments($first: Int!, $after: ID) {
  rows: deployments(first: $first, after: $after) {
    id
    project
    at
    actor
    changes
    schemaChanges
  }
}
    `),"\n  query Audit($first: Int!, $after: ID, $actor: ID, $subject: String) {\n    rows: audit(actor: $actor, subject: $subject, first: $first, after: $after) {\n      id\n      at\n      actor\n      key\n      action\n      subject\n      change\n    }\n  }\n":new W(`
    query Audit($first: Int!, $after: ID, $actor: ID, $subject: String) {
  rows: audit(actor: $actor, subject: $subject, first: $first, after: $after) {
    id
    at
    actor
    key
    action
    subject
    change
  }
}
    `),"\n  query AllSettings {\n    settings {\n      name\n      json\n      fileJson\n    }\n  }\n":new W(`
    query AllSettings {
  settings {
    name
    json
    fileJson
  }
}
    `),"\n  mutation SetSetting($name: String!, $value: JSON!) {\n    settingSet(name: $name, value: $value) {\n      name\n    }\n  }\n":new W(`
    mutation SetSetting($name: String!, $value: JSON!) {
  settingSet(name: $name, value: $value) {
    name
  }
}
    `),"\n  query CaughtMail {\n    mail {\n      at\n      to\n      subject\n      body\n    }\n  }\n":new W(`
    query CaughtMail {
  mail {
    at
    to
    subject
    body
  }
}
    `),"\n  query Users($first: Int!, $after: ID, $search: String) {\n    rows: users(search: $search, first: $first, after: $after) {\n      id\n      name\n      email\n      title\n      manager\n      groups\n      admin\n      disabled\n    }\n  }\n":new W(`
    query Users($first: Int!, $after: ID, $search: String) {
  rows: users(search: $search, first: $first, after: $after) {
    id
    name
    email
    title
    manager
    groups
    admin
    disabled
  }
}
    `),"\n  query UserExists($id: ID!) {\n    user(id: $id) {\n      id\n    }\n  }\n":new W(`
    query UserExists($id: ID!) {
  user(id: $id) {
    id
  }
}
    `),"\n  mutation SetUser($id: ID!, $input: UserInput!) {\n    userSet(id: $id, input: $input) {\n      id\n    }\n  }\n":new W(`
    mutation SetUser($id: ID!, $input: UserInput!) {
  userSet(id: $id, input: $input) {
    id
  }
}
    `),"\n  query Identities($user: ID!) {\n    oidcIssuer\n    identities(user: $user) {\n      issuer\n      subject\n      issuedAt\n    }\n  }\n":new W(`
    query Identities($user: ID!) {
  oidcIssuer
  identities(user: $user) {
    issuer
    subject
    issuedAt
  }
}
    `),"\n  mutation LinkIdentity($issuer: String!, $subject: String!, $user: ID!) {\n    identityLink(issuer: $issuer, subject: $subject, user: $user)\n  }\n":new W(`
    mutation LinkIdentity($issuer: String!, $subject: String!, $user: ID!) {
  identityLink(issuer: $issuer, subject: $subject, user: $user)
}
    `),"\n  mutation UnlinkIdentity($issuer: String!, $subject: String!) {\n    identityUnlink(issuer: $issuer, subject: $subject)\n  }\n":new W(`
    mutation UnlinkIdentity($issuer: String!, $subject: String!) {
  identityUnlink(issuer: $issuer, subject: $subject)
}
    `),"\n  query AllKeys($first: Int!, $after: ID, $user: ID) {\n    rows: keys(user: $user, first: $first, after: $after) {\n      id\n      user\n      label\n      scopes\n      createdAt\n      expiresAt\n      revokedAt\n    }\n  }\n":new W(`
    query AllKeys($first: Int!, $after: ID, $user: ID) {
  rows: keys(user: $user, first: $first, after: $after) {
    id
    user
    label
    scopes
    createdAt
    expiresAt
    revokedAt
  }
}
    `),"\n  mutation CreateKey($user: ID!, $label: String!, $scopes: [Scope!], $expiresAt: DateTime) {\n    keyCreate(user: $user, label: $label, scopes: $scopes, expiresAt: $expiresAt) {\n      token\n    }\n  }\n":new W(`
    mutation CreateKey($user: ID!, $label: String!, $scopes: [Scope!], $expiresAt: DateTime) {
  keyCreate(user: $user, label: $label, scopes: $scopes, expiresAt: $expiresAt) {
    token
  }
}
    `),"\n  mutation RevokeKey($id: ID!) {\n    keyRevoke(id: $id) {\n      id\n    }\n  }\n":new W(`
    mutation RevokeKey($id: ID!) {
  keyRevoke(id: $id) {
    id
  }
}
    `)};function K(e){return G[e]??{}}var to=K(`
  query AllDeployments($first: Int!, $after: ID) {
    rows: deployments(first: $first, after: $after) {
      id
      project
      at
      actor
      changes
      schemaChanges
    }
  }
`),no=K(`
  query Audit($first: Int!, $after: ID, $actor: ID, $subject: String) {
    rows: audit(actor: $actor, subject: $subject, first: $first, after: $after) {
      id
      at
      actor
      key
      action
      subject
      change
    }
  }
`),ro=K(`
  query AllSettings {
    settings {
      name
      json
      fileJson
    }
  }
`),D=K(`
  mutation SetSetting($name: String!, $value: JSON!) {
    settingSet(name: $name, value: $value) {
      name
    }
  }
`),J=K(`
  query CaughtMail {
    mail {
      at
      to
      subject
      body
    }
  }
`),io={Subject:({subject:e})=>F.jsx(le,{component:`button`,inherit:!0,ta:`start`,className:`prose`,onClick:()=>i({subject:e}),children:e}),Change:({change:e})=>F.jsx(`span`,{className:`prose`,children:e}),By:({actor:e,action:t,key:n})=>F.jsxs(F.Fragment,{children:[e?F.jsx(c,{id:e}):`Command line`,F.jsx(V,{children:n?`${t}, with key ${n}`:t})]}),When:({at:e})=>F.jsx(`time`,{dateTime:e,children:q(e)})};function ao({run:e,done:t}){return ne({mutationFn:e,onSuccess:()=>t&&rr(t),onSettled:()=>void oe.invalidateQueries()})}function Y({run:e,done:t,fields:n=[],children:r,...i}){let{mutate:a,error:c,isPending:j}=ao({run:e,done:t}),u=c instanceof o?c.field:void 0;return F.jsx(ci,{...i,pending:j,error:n.includes(u??``)?null:c,onSubmit:()=>a(void 0,{onSuccess:i.onClose}),children:r(e=>c&&e===u?s(c):void 0)})}function X({label:e,subject:t,warning:n,...r}){let{mutate:i,isPending:a}=ao(r),[o,s]=P.useState(!1);return F.jsxs(F.Fragment,{children:[F.jsx(x,{size:`xs`,variant:`default`,"aria-label":`${e}: ${t}`,loading:a,onClick:()=>n?s(!0):i(void 0,{onError:e=>tt(e)}),children:e}),o&&F.jsx(Y,{title:`${e}: ${t}`,confirm:e,color:`red`,onClose:()=>s(!1),...r,children:()=>F.jsx(tr,{size:`sm`,children:n})})]})}function oo({ids:e,retry:t}){let[n,r]=P.useState(``),{mutate:i,isPending:a}=ao({run:async()=>{let n=[];for(let[i,a]of e.entries())r(`${C(i+1)} of ${C(e.length)}`),await t(a).catch(e=>n.push(e));let i=`${C(e.length-n.length)} of ${C(e.length)} are under way again`;n.length>0?tt(n[0],i):rr(`${i}.`)}});return(e.length>1||a)&&F.jsx(x,{variant:`default`,size:`xs`,mb:`sm`,disabled:a,onClick:()=>i(),children:a?`Retrying ${n}…`:`Retry these ${C(e.length)}`})}var Z=K(`
  query Policies {
    policies {
      name
      description
      event
      about
      waiting
      deadLetters
    }
  }
`),Q=K(`
  query Letters($first: Int!, $after: ID, $policy: String) {
    rows: deadLetters(policy: $policy, first: $first, after: $after) {
      id
      policy
      error
      step
      attempts
      event {
        name
        at
        instance
        data
      }
    }
  }
`),so=K(`
  mutation RetryLetter($id: ID!) {
    deadLetterRetry(id: $id)
  }
`),co=K(`
  mutation DropLetter($id: ID!) {
    deadLetterDrop(id: $id)
  }
`),lo=K(`
  query AllSchedules {
    schedules {
      name
      description
      at
      cron
      rrule
      timezone
      paused
      nextRuns(first: 3)
      lastRun
      runs
    }
  }
`),uo=K(`
  mutation Pause($name: String!) {
    schedulePause(name: $name) {
      name
    }
  }
`),es=K(`
  mutation Resume($name: String!) {
    scheduleResume(name: $name) {
      name
    }
  }
`),ts=e=>h.request(so,{id:e});function ns({letter:e,opened:t}){let{id:n,policy:r,event:i}=e,a=F.jsxs(F.Fragment,{children:[i.name,` · `,F.jsx(v,{at:i.at}),` · `,y(e.attempts,`try`,`tries`),`
`,e.error.slice(0,200)]});return F.jsx(H,{title:r,note:a,opened:t,children:F.jsxs(f,{gap:`sm`,children:[F.jsx(oi,{color:`red`,title:e.step?`The step ${e.step} failed`:`Its condition failed`,className:`prose`,children:e.error}),F.jsx(`pre`,{className:z.code,children:JSON.stringify(i.data,null,2)}),F.jsxs(p,{gap:`xs`,children:[F.jsx(X,{label:`Retry`,subject:r,run:()=>ts(n),done:`It runs again, and comes back here if it fails.`}),F.jsx(X,{label:`Drop`,subject:r,warning:`The policy will never finish with this event. The steps that it has done stay done.`,run:()=>h.request(co,{id:n}),done:`Dropped.`}),i.instance&&F.jsx(x,{component:d,href:`/instances/${i.instance}`,size:`xs`,variant:`default`,children:`Open the request`})]})]})})}function rs({policies:e}){return F.jsx(E,{title:`Policies`,children:F.jsx(B,{rows:e,keyOf:({name:e})=>e,columns:{Policy:({name:e,description:t})=>F.jsxs(F.Fragment,{children:[e,F.jsx(V,{children:t})]}),"Reacts to":({event:e,about:t})=>t?`${e} of ${t}`:e,Waiting:({waiting:e})=>C(e),"Dead letters":({deadLetters:e})=>e>0?F.jsx(g,{color:`red`,children:C(e)}):`0`}})})}var is=e=>e.startsWith(`!`);function as({deployment:e,opened:t}){let{project:n,at:r,actor:i,changes:a,schemaChanges:o}=e,s=o.filter(is),c=F.jsxs(F.Fragment,{children:[n,` `,s.length>0&&F.jsxs(g,{color:`red`,children:[y(s.length,`change breaks`,`changes break`),` clients`]})]}),j=[q(r),m(i),y(a.length,`change`)].join(` · `);return F.jsx(H,{title:c,note:j,opened:t,children:F.jsxs(f,{gap:`xs`,children:[F.jsx(os,{title:`Definitions and people`,lines:a}),F.jsx(os,{title:`GraphQL schema`,lines:[...s,...o.filter(e=>!is(e))]})]})})}function os({title:e,lines:t}){let[n,r]=P.useState(12);return F.jsxs(F.Fragment,{children:[F.jsx(rt,{order:3,children:e}),F.jsxs(`div`,{className:z.code,children:[t.length===0&&`No changes`,t.slice(0,n).map(e=>F.jsx(`div`,{"data-change":e[0],children:e},e)),t.length>n&&F.jsxs(le,{component:`button`,inherit:!0,underline:`always`,onClick:()=>r(n+1e3),children:[C(t.length-n),` more`]})]})]})}var ss=K(`
  query Users($first: Int!, $after: ID, $search: String) {
    rows: users(search: $search, first: $first, after: $after) {
      id
      name
      email
      title
      manager
      groups
      admin
      disabled
    }
  }
`),cs=K(`
  query UserExists($id: ID!) {
    user(id: $id) {
      id
    }
  }
`),ls=K(`
  mutation SetUser($id: ID!, $input: UserInput!) {
    userSet(id: $id, input: $input) {
      id
    }
  }
`),us=K(`
  query Identities($user: ID!) {
    oidcIssuer
    identities(user: $user) {
      issuer
      subject
      issuedAt
    }
  }
`),ds=K(`
  mutation LinkIdentity($issuer: String!, $subject: String!, $user: ID!) {
    identityLink(issuer: $issuer, subject: $subject, user: $user)
  }
`),ec=K(`
  mutation UnlinkIdentity($issuer: String!, $subject: String!) {
    identityUnlink(issuer: $issuer, subject: $subject)
  }
`),tc=K(`
  query AllKeys($first: Int!, $after: ID, $user: ID) {
    rows: keys(user: $user, first: $first, after: $after) {
      id
      user
      label
      scopes
      createdAt
      expiresAt
      revokedAt
    }
  }
`),nc=K(`
  mutation CreateKey($user: ID!, $label: String!, $scopes: [Scope!], $expiresAt: DateTime) {
    keyCreate(user: $user, label: $label, scopes: $scopes, expiresAt: $expiresAt) {
      token
    }
  }
`),rc=K(`
  mutation RevokeKey($id: ID!) {
    keyRevoke(id: $id) {
      id
    }
  }
`),ic={id:``,name:null,email:null,title:null,manager:null,groups:[],admin:!1,disabled:!1};function ac({user:e,onClose:t}){let[n,r]=P.useState({}),[i,a]=P.useState(e!==ic),s={...e,...n},c=e=>r({...n,...e}),j=function(e){let{data:t}=u({...h.query(us,{user:e.id||`?`}),gcTime:0}),n=t?.oidcIssuer,r=t?.identities.filter(e=>e.issuer===n).map(({subject:e})=>e)??[],[i=r,a]=P.useState();return{issuer:n,subjects:i,setSubjects:a,save:async function(e){if(n){for(let t of i)r.includes(t)||await h.request(ds,{issuer:n,subject:t,user:e});for(let e of r)i.includes(e)||await h.request(ec,{issuer:n,subject:e})}}}}(e),d=an().id===e.id;return F.jsx(Y,{title:e===ic?`Add a user`:`Edit ${e.name??e.id}`,confirm:`Save`,fields:[`id`,`name`,`email`,`title`,`manager`,`groups`,`subject`],run:async function(){let{id:t=e.id,...r}=n;if(!i&&(await h.request(cs,{id:t})).user)throw new o(`CONFLICT`,`there is already a user of this name`,`id`);await h.request(ls,{id:t,input:r}),a(!0),await j.save(t)},done:`Saved.`,onClose:t,children:e=>{let t=(t,n)=>F.jsx(w,{label:n,value:s[t]??``,error:e(t),onChange:e=>c({[t]:e.target.value||null})});return F.jsxs(F.Fragment,{children:[!i&&F.jsx(w,{label:`User name`,description:`Definitions name the user by it. It cannot be changed.`,required:!0,"data-autofocus":!0,value:s.id,error:e(`id`),onChange:e=>c({id:e.target.value})}),t(`name`,`Full name`),t(`email`,`E-mail address`),t(`title`,`Job title`),F.jsx(M,{label:`Manager`,value:s.manager??null,error:e(`manager`),onChange:e=>c({manager:e})}),F.jsx(L,{label:`Groups`,description:`Press Enter after each.`,splitChars:[],value:s.groups,error:e(`groups`),onChange:e=>c({groups:e})}),j.issuer&&F.jsx(L,{label:`Single sign-on subjects`,description:`Whoever has one of these as their sub at ${j.issuer} signs in as this user.`,splitChars:[],value:j.subjects,error:e(`subject`),onChange:j.setSubjects}),!d&&F.jsxs(F.Fragment,{children:[F.jsx(A,{label:`Administrator`,description:`Sees and manages everything.`,checked:s.admin,onChange:e=>c({admin:e.target.checked})}),F.jsx(A,{label:`Disabled`,description:`Signs the user out, and revokes their keys for good.`,checked:s.disabled,onChange:e=>c({disabled:e.target.checked})})]})]})}})}var oc={User:({id:e,name:t,email:n,admin:r,disabled:i})=>F.jsxs(F.Fragment,{children:[t??e,` `,r&&F.jsx(g,{color:`blue`,children:`Administrator`}),` `,i&&F.jsx(g,{color:`orange`,children:`Disabled`}),F.jsx(V,{children:[t&&e,n].filter(Boolean).join(` · `)})]}),Title:({title:e})=>e,Manager:({manager:e})=>e&&F.jsx(c,{id:e}),Groups:({groups:e})=>e.length>0&&F.jsx(p,{gap:4,children:e.map(e=>F.jsx(g,{color:`gray`,children:e},e))})},sc=T(`
  query FailedInstances($processes: [String!], $first: Int, $after: String, $last: Int, $before: String) {
    instances(where: { _state: { eq: ERROR }, _process: { in: $processes } }, first: $first, after: $after, last: $last, before: $before) {
      totalCount
      pageInfo {
        ...Paging
      }
      nodes {
        ...Repair
        _folio
        _startedAt
        _originator {
          name
        }
      }
    }
  }
`),cc=T(`
  subscription Failures($after: String) {
    events(after: $after, kinds: [INSTANCE_FAILED, INSTANCE_REPAIRED, INSTANCE_CANCELLED]) {
      cursor
    }
  }
`);async function lc(e){let{instanceRetry:t}=await k.request(ni,{id:e});if(t._state===`ERROR`)throw Error(`The others failed again. Mend their causes first`)}function uc({instance:e,opened:t}){let[n,r]=P.useState(!1),i=F.jsxs(F.Fragment,{children:[ea(e._process).process,` · `,e._originator.name,` · started `,F.jsx(v,{at:e._startedAt}),`
`,ce(e._errors[0]?.message.slice(0,200)??``)]});return F.jsxs(H,{title:e._folio,note:i,opened:t,children:[F.jsx(ii,{instance:e}),F.jsxs(p,{gap:`xs`,mt:`sm`,children:[F.jsx(x,{component:d,href:`/instances/${e.id}`,size:`xs`,variant:`default`,children:`Open the request`}),F.jsx(x,{size:`xs`,variant:`default`,onClick:()=>r(!0),children:`Cancel the request`})]}),n&&F.jsx(ri,{id:e.id,onClose:()=>r(!1)})]})}var dc=({id:e,label:t})=>t||`Key ${e}`,el={READ:[`Read`,`Queries, subscriptions, downloads and exports.`],WRITE:[`Write`,`Reading, and starting and acting on requests.`],DEPLOY:[`Deploy`,`Deploying definitions, for an administrator.`],AUDIT:[`Audit`,`Reading the audit, for an administrator.`],ADMIN:[`Administer`,`All of Operations, for an administrator.`]},tl={0:`Never`,1:`In a day`,7:`In a week`,30:`In 30 days`,90:`In 90 days`,365:`In a year`};function nl({revokedAt:e,expiresAt:t}){let n=nn();return e?F.jsx(g,{color:`gray`,children:`Revoked`}):t&&Date.parse(t)<=n?F.jsx(g,{color:`gray`,children:`Expired`}):F.jsx(g,{color:`green`,children:`Active`})}var rl={Key:e=>F.jsxs(F.Fragment,{children:[dc(e),e.label&&F.jsxs(V,{children:[`Key `,e.id]})]}),User:({user:e})=>F.jsx(c,{id:e}),Scopes:({scopes:e})=>e.map(e=>el[e][0]).join(`, `),Created:({createdAt:e})=>F.jsx(v,{at:e}),Expires:({expiresAt:e})=>e?F.jsx(v,{at:e}):`Never`,State:e=>F.jsx(nl,{...e}),Actions:e=>!e.revokedAt&&F.jsx(X,{label:`Revoke`,subject:dc(e),warning:`Whatever uses this key stops working at once, and browsers that signed in with it are signed out. This cannot be undone.`,run:()=>h.request(rc,{id:e.id}),done:`Revoked.`})};function il({onCreated:e,onClose:t}){let[n,r]=P.useState(null),[i,a]=P.useState(``),[s,c]=P.useState([`WRITE`]),[j,u]=P.useState(0);return F.jsx(Y,{title:`Create an API key`,confirm:`Create`,fields:[`user`,`label`,`scopes`,`expiresAt`],run:async function(){if(!n)throw new o(`BAD_USER_INPUT`,`choose a user from the list`,`user`);let t=j?new Date(Date.now()+j*864e5).toISOString():null;e((await h.request(nc,{user:n,label:i,scopes:s,expiresAt:t})).keyCreate.token)},onClose:t,children:e=>F.jsxs(F.Fragment,{children:[F.jsx(M,{label:`User`,description:`The key has this user’s rights, within its scopes.`,value:n,error:e(`user`),onChange:r}),F.jsx(w,{label:`Label`,description:`What it is for.`,value:i,error:e(`label`),onChange:e=>a(e.target.value)}),F.jsx(A.Group,{label:`Scopes`,value:s,error:e(`scopes`),onChange:c,children:F.jsx(f,{gap:`xs`,my:`xs`,children:Object.entries(el).map(([e,[t,n]])=>F.jsx(A,{value:e,label:t,description:n},e))})}),F.jsx(b,{label:`Expires`,description:`No later than the key that you signed in with.`,data:Object.entries(tl).map(([e,t])=>({value:e,label:t})),value:j,error:e(`expiresAt`),onChange:e=>u(Number(e.target.value))})]})})}var al=T(`
  mutation RunSchedule($name: String!) {
    eventRaise(name: $name) {
      cursor
    }
  }
`),ol={Schedule:({name:e,description:t})=>F.jsxs(F.Fragment,{children:[e,F.jsx(V,{children:t})]}),Rule:({at:e,cron:t,rrule:n,timezone:r})=>F.jsxs(F.Fragment,{children:[e?`Once`:F.jsx(N,{children:t??n}),F.jsx(V,{children:r})]}),"Next runs, your time":function({paused:e,nextRuns:[t,...n]}){return t?F.jsxs(F.Fragment,{children:[q(t),F.jsx(V,{children:n.map(q).join(`
`)})]}):F.jsx(g,{color:e?`orange`:`gray`,children:e?`Paused`:`Ended`})},"Last run":({lastRun:e,runs:t})=>e?F.jsxs(F.Fragment,{children:[F.jsx(v,{at:e}),F.jsx(V,{children:y(t,`run`)})]}):`Never`,Actions:({name:e,paused:t,nextRuns:n})=>F.jsxs(F.Fragment,{children:[(t||n.length>0)&&F.jsx(X,{label:t?`Resume`:`Pause`,subject:e,run:()=>t?h.request(es,{name:e}):h.request(uo,{name:e}),done:t?`Resumed.`:`Paused. The runs that fall into the pause are skipped.`}),F.jsx(X,{label:`Run now`,subject:e,warning:`This raises its event once, which sets off the policies and requests that wait for it. The planned runs stay as they are.`,run:()=>k.request(al,{name:e}),done:`Its event is raised.`})]})},$=e=>typeof JSON.parse(e);function sl(e){return $(e)===`number`?C(e):$(e)===`string`?F.jsx(`span`,{className:`prose`,children:JSON.parse(e)}):F.jsx(N,{children:e})}function cl({setting:{name:e,json:t},onClose:n}){let r=$(t),[i,a]=P.useState($(t)===`number`?C(t,{grouped:!1}):$(t)===`string`?JSON.parse(t):JSON.stringify(se(t),null,2));return F.jsx(Y,{title:`Change ${e}`,confirm:`Save`,fields:[`value`],run:async()=>h.request(D,{name:e,value:function(e,t){if(e===`string`)return t;try{return se(e===`number`?et(t)??``:t)}catch{throw new o(`BAD_USER_INPUT`,e===`number`?`write a number, such as ${C(`1234.5`)}`:`this is not JSON`,`value`)}}(r,i)}),done:`Saved.`,onClose:n,children:e=>{let t={label:`Value`,description:`It counts from now on, until a deployment changes it.`,value:i,error:e(`value`),"data-autofocus":!0,onChange:e=>a(e.target.value)};return r===`boolean`?F.jsx(b,{data:[`true`,`false`],...t}):r===`number`?F.jsx(w,{inputMode:`decimal`,...t}):F.jsx(ta,{rows:5,...t})}})}var ll={href:`/ops`,label:`Failed`,View:function(){let e=it().data?.filter(e=>e.canManage)??[],t=O().get(`process`)??``,[n,r]=ai(t,{first:50}),o=t?[t]:e.map(({name:e})=>e),s=u({...k.query(sc,{processes:o,...n}),placeholderData:de}),c=a(()=>void k.refresh(sc),2e3);er(cc,{},{onData:c,onGap:c});let j=F.jsx(b,{"aria-label":`Process`,data:[{value:``,label:`All processes`},...e.map(e=>({value:e.name,label:on(e)}))],value:t,onChange:e=>i({process:e.target.value})});return F.jsx(E,{title:`Failed requests`,actions:e.length>1&&j,children:F.jsx(_,{query:s,children:({instances:{nodes:e,totalCount:t,pageInfo:n}})=>t===0?F.jsx(S,{icon:si,title:`Nothing is stuck`,children:`A request that stops on an error appears here, with the ways to repair it.`}):F.jsxs(F.Fragment,{children:[F.jsx(oo,{ids:e.map(({id:e})=>e),retry:lc}),e.map(e=>F.jsx(uc,{instance:e,opened:t===1},e.id)),F.jsx(ti,{label:`Pages`,summary:`${y(t,`request has`,`requests have`)} failed`,size:50,page:e.length>0?n:{hasPreviousPage:!0,hasNextPage:!1},onChange:r})]})})})}},ul=[{href:`/ops/dead-letters`,label:`Dead letters`,View:function(){let e=O().get(`policy`),t=u({...h.query(Z),refetchInterval:5e3}).data?.policies??[],n=F.jsx(b,{"aria-label":`Policy`,data:[{value:``,label:`All policies`},...t.map(({name:e})=>e)],value:e??``,onChange:e=>i({policy:e.target.value})}),r=F.jsx(S,{icon:si,title:`No dead letters`,children:`When a policy has used up its tries on an event, the run waits here until you retry or drop it.`});return F.jsxs(F.Fragment,{children:[F.jsx(E,{title:`Dead letters`,actions:t.length>1&&n,children:F.jsx(U,{document:Q,variables:{policy:e},refetchInterval:5e3,empty:r,children:e=>F.jsxs(F.Fragment,{children:[F.jsx(oo,{ids:e.map(({id:e})=>e),retry:ts}),e.map(t=>F.jsx(ns,{letter:t,opened:e.length===1},t.id))]})})}),t.length>0&&F.jsx(rs,{policies:t})]})}},{href:`/ops/schedules`,label:`Schedules`,View:function(){return F.jsx(E,{title:`Schedules`,children:F.jsx(_,{query:u({...h.query(lo),refetchInterval:15e3}),children:({schedules:e})=>e.length>0?F.jsx(B,{rows:e,keyOf:({name:e})=>e,columns:ol}):F.jsx(S,{icon:ca,title:`No schedules`,children:`Deploy a schedule document to start work at set times.`})})})}},{href:`/ops/deployments`,label:`Deployments`,View:function(){return F.jsx(E,{title:`Deployments`,children:F.jsx(U,{document:to,variables:{},empty:F.jsx(S,{icon:eo,title:`Nothing is deployed`,children:`Run routeslip deploy with a folder of definitions.`}),children:e=>e.map((e,t)=>F.jsx(as,{deployment:e,opened:t===0},e.id))})})}},{href:`/ops/directory`,label:`Directory`,View:function(){let[e,t]=P.useState(``),[n]=sr(e,200),[r,i]=P.useState(),a=e=>F.jsx(x,{size:`xs`,variant:`default`,"aria-label":`Edit: ${e.name??e.id}`,onClick:()=>i(e),children:`Edit`});return F.jsxs(E,{title:`Directory`,actions:F.jsx(x,{onClick:()=>i(ic),children:`Add user`}),children:[F.jsx(w,{type:`search`,"aria-label":`Search the directory`,placeholder:`Name, address, title or group`,leftSection:F.jsx(lt,{size:16,"aria-hidden":!0}),maw:360,mb:`md`,value:e,onChange:e=>t(e.target.value)}),F.jsx(U,{document:ss,variables:{search:n},empty:F.jsx(S,{icon:nr,color:`gray`,title:`Nobody matches`,children:`Search for part of a name, an address, a title or a group.`}),children:e=>F.jsx(B,{rows:e,keyOf:({id:e})=>e,columns:{...oc,Actions:a}})}),r&&F.jsx(ac,{user:r,onClose:()=>i(void 0)})]})}},{href:`/ops/keys`,label:`Keys`,View:function(){let[e,t]=P.useState(null),[n,r]=P.useState(!1),[i,a]=P.useState(``);return F.jsxs(E,{title:`API keys`,actions:F.jsx(x,{onClick:()=>r(!0),children:`Create key`}),children:[i&&F.jsx(oi,{color:`green`,mb:`md`,title:`Copy the key now: it cannot be shown again`,children:F.jsxs(p,{gap:`xs`,children:[F.jsx(N,{className:`prose`,children:i}),F.jsx(I,{value:i,children:({copied:e,copy:t})=>F.jsx(x,{size:`xs`,variant:`default`,onClick:t,children:e?`Copied`:`Copy`})})]})}),F.jsx(M,{"aria-label":`Only the keys of`,placeholder:`All users`,maw:360,mb:`md`,value:e,onChange:t}),F.jsx(U,{document:tc,variables:{user:e},empty:F.jsx(S,{icon:ua,color:`gray`,title:`No keys`,children:`Create one for a program, or for a person who signs in with it.`}),children:e=>F.jsx(B,{rows:e,keyOf:({id:e})=>e,columns:rl})}),n&&F.jsx(il,{onCreated:a,onClose:()=>r(!1)})]})}},{href:`/ops/settings`,label:`Settings`,View:function(){let[e,t]=P.useState(),n={Setting:({name:e})=>e,Value:({json:e})=>sl(e),"In its file":({json:e,fileJson:t})=>e===t?`The same`:sl(t),Actions:e=>F.jsx(x,{size:`xs`,variant:`default`,"aria-label":`Change: ${e.name}`,onClick:()=>t(e),children:`Change`})};return F.jsxs(E,{title:`Settings of the processes`,children:[F.jsx(_,{query:u(h.query(ro)),children:({settings:e})=>e.length>0?F.jsx(B,{rows:e,keyOf:({name:e})=>e,columns:n}):F.jsx(S,{icon:sa,title:`No settings`,children:`Deploy a settings document with values, such as a limit, that you can then change here.`})}),e&&F.jsx(cl,{setting:e,onClose:()=>t(void 0)})]})}},{href:`/ops/audit`,label:`Audit`,View:function(){let e=O(),[t,n]=[e.get(`actor`),e.get(`subject`)],r=F.jsx(S,{icon:la,color:`gray`,title:`No changes`,children:`Changes to definitions, people, keys, settings and schedules are kept here.`});return F.jsxs(E,{title:`Audit`,children:[F.jsxs(p,{mb:`md`,children:[F.jsx(M,{"aria-label":`Only changes by`,placeholder:`By anyone`,value:t,onChange:e=>i({actor:e})}),F.jsx(M,{"aria-label":`Only changes to`,placeholder:`To anyone`,value:n?.startsWith(`user `)?n.slice(5):null,onChange:e=>i({subject:e&&`user ${e}`})}),n&&F.jsxs(x,{variant:`default`,rightSection:F.jsx(nt,{size:15,"aria-hidden":!0}),onClick:()=>i({subject:null}),children:[`Only `,n]})]}),F.jsx(U,{document:no,variables:{actor:t,subject:n},empty:r,children:e=>F.jsx(B,{rows:e,keyOf:({id:e})=>e,columns:io})})]})}}],dl={href:`/ops/mail`,label:`Mail`,View:function(){return F.jsx(E,{title:`Caught mail`,children:F.jsx(_,{query:u({...h.query(J),refetchInterval:3e3}),children:({mail:e})=>e.length===0?F.jsx(S,{icon:da,title:`No mail yet`,children:`Unless it has a mail server, routeslip dev sends no mail and keeps it here. Start a request that notifies someone.`}):e.map(({at:e,to:t,subject:n,body:r},i)=>F.jsx(H,{title:n,note:F.jsxs(F.Fragment,{children:[`To `,t.join(`, `),` · `,F.jsx(v,{at:e})]}),opened:i===0,children:F.jsx(`pre`,{className:z.code,children:r.split(/(https?:\/\/\S+)/).map((e,t)=>t%2==1&&tn(e)?F.jsx(le,{href:e,target:`_blank`,rel:`noreferrer`,inherit:!0,underline:`always`,children:e},t):e)})},`${e} ${t.join()}`))})})}},eu=e=>e?.scrollIntoView({block:`nearest`,inline:`center`});function tu(){let e=te()[0].replace(/\/$/,``),{admin:t}=an(),n=[ll,...ul,...u(ln).data?.dev?[dl]:[]],r=n.find(({href:t})=>t===e);return F.jsxs(ue,{title:`Operations`,children:[t&&F.jsx(`nav`,{"aria-label":`Operations`,className:z.tabs,children:n.map(({href:t,label:n})=>F.jsx(d,{href:t,"aria-current":t===e?`page`:void 0,ref:t===e?eu:void 0,children:n},t))}),F.jsx(_,{query:it(),children:e=>r?t||r===ll&&e.some(e=>e.canManage)?F.jsx(r.View,{}):F.jsxs(ct,{children:[`It is for administrators`,r===ll&&`, and for those who manage a process`,`.`]}):F.jsx(ir,{what:`page`})})]})}export{tu as default};