import{$t as o,Bt as se,Cn as ot,D as lt,Dn as i,Er as a,Jr as e,Jt as s,Ln as c,Lt as l,M,Mt as d,Nr as f,Nt as ee,O,P as m,Qt as h,Rt as g,Sn as te,St as ne,Ut as re,Wt as _,Yt as ie,Zt as ae,_t as v,a as oe,ar as t,at as ce,b as le,bt as ue,c as y,cn as b,cr as de,ct as et,dn as x,dr as tt,en as nt,et as S,fr as rt,gn as C,gt as w,hn as T,ht as E,in as it,it as D,jr as at,jt as n,k as st,kr as ct,ln as p,lt as r,mr as ut,mt as dt,nn as en,nt as tn,o as k,pt as nn,q as rn,qt as an,ri as on,rn as sn,rr as cn,sn as ln,ur as un,ut as dn,wn as er,xn as tr,y as nr,yt as rr}from"./index-BCUMBc_N.js";import{t as A}from"./Alert-BXwSZf8j.js";import{t as ir}from"./IconCircleCheck-EliFbvSx.js";import{t as ar}from"./Modal-BS-0ahPL.js";import{d as or,l as sr,o as cr,r as lr,t as ur,u as dr}from"./RepairPanel-iYaMvKeC.js";import{a as ei,c as ti,d as ni,f as ri,i as ii,l as j,o as ai,s as oi,t as u,u as si}from"./PrincipalPicker-C5FIywKM.js";import{a as ci,i as li,o as ui}from"./useForm-DxJLb924.js";import{n as di}from"./labels-C6DW-DLY.js";import{t as N}from"./Code-BDqLzFhR.js";import{t as ea}from"./Textarea-Cr008WUt.js";var P=on(e(),1);function ta(e={}){let t=e.timeout??2e3,[n,r]=P.useState(null),[i,a]=P.useState(!1),o=P.useRef(null),s=P.useRef(0);P.useEffect(()=>()=>{s.current+=1,window.clearTimeout(o.current)},[]);let c=e=>{window.clearTimeout(o.current),o.current=window.setTimeout(()=>a(!1),t),a(e)};return{copy:e=>{let t=++s.current;`clipboard`in navigator?navigator.clipboard.writeText(e).then(()=>{t===s.current&&(r(null),c(!0))}).catch(e=>{t===s.current&&(r(e),a(!1))}):r(Error(`useClipboard: navigator.clipboard is not supported`))},reset:()=>{s.current+=1,a(!1),r(null),window.clearTimeout(o.current)},error:n,copied:i}}var F=ut(),na={timeout:1e3};function ra(e){let{children:t,timeout:n,value:r,...i}=rt(`CopyButton`,na,e),a=ta({timeout:n});return F.jsx(F.Fragment,{children:t({copy:()=>a.copy(r),copied:a.copied,...i})})}ra.displayName=`@mantine/core/CopyButton`;function ia({data:e,value:t}){let n=t.map(e=>e.trim().toLowerCase());return e.reduce((e,t)=>(oi(t)?e.push({group:t.group,items:t.items.filter(e=>n.indexOf(e.label.toLowerCase().trim())===-1)}):n.indexOf(t.label.toLowerCase().trim())===-1&&e.push(t),e),[])}function aa({splitChars:e,allowDuplicates:t,maxTags:n,value:r,currentTags:i,isDuplicate:a,onDuplicate:o}){let s=e?e.reduce((e,t)=>e.flatMap(e=>e.split(t)),[r]).map(e=>e.trim()).filter(e=>e!==``):[r],c=[];if(t)c.push(...i,...s);else{c.push(...i);for(let e of s)(a?e=>a(e,c):e=>c.some(t=>t.toLowerCase()===e.toLowerCase()))(e)?o?.(e):c.push(e)}return n?c.slice(0,n):c}var oa={maxTags:1/0,acceptValueOnBlur:!0,splitChars:[`,`],hiddenInputValuesDivider:`,`,openOnFocus:!0,size:`sm`},I=t(e=>{let t=rt([`Input`,`InputWrapper`,`TagsInput`],oa,e),{classNames:n,className:r,style:i,styles:a,unstyled:o,vars:s,size:c,value:l,defaultValue:M,onChange:d,onKeyDown:ee,maxTags:O,allowDuplicates:m,onDuplicate:h,variant:g,data:te,dropdownOpened:ne,defaultDropdownOpened:re,onDropdownOpen:_,onDropdownClose:ie,selectFirstOptionOnChange:ae,selectFirstOptionOnDropdownOpen:v,onOptionSubmit:oe,comboboxProps:se,filter:ce,limit:le,withScrollArea:ue,maxDropdownHeight:y,floatingHeight:b,searchValue:et,defaultSearchValue:x,onSearchChange:nt,readOnly:S,disabled:C,splitChars:w,onFocus:T,onBlur:E,onPaste:it,radius:D,rightSection:ot,rightSectionWidth:st,rightSectionPointerEvents:p,rightSectionProps:lt,leftSection:ut,leftSectionWidth:dt,leftSectionPointerEvents:en,leftSectionProps:tn,inputContainer:k,inputWrapperOrder:nn,withAsterisk:rn,required:an,labelProps:on,descriptionProps:sn,errorProps:cn,successProps:ln,wrapperProps:dn,description:er,label:nr,error:rr,success:A,withErrorStyles:ir,withSuccessStyles:ar,name:or,form:sr,id:cr,clearable:lr,clearSectionMode:ur,clearButtonProps:dr,hiddenInputProps:ti,hiddenInputValuesDivider:ri,mod:oi,renderOption:u,renderPill:di,onRemove:N,onClear:ea,onMaxTags:ta,scrollAreaProps:na,acceptValueOnBlur:ra,isDuplicate:I,openOnFocus:sa,attributes:L,ref:ca,loading:la,loadingPosition:ua,loaderProps:da,withPillsReorder:R,...z}=t,B=f(cr),V=ei({id:B,label:nr,labelProps:on,inputWrapperOrder:nn}),H=tr(te),eo=ni(H),U=P.useRef(null),to=at(U,ca),W=si({opened:ne,defaultOpened:re,onDropdownOpen:()=>{_?.(),v&&W.selectFirstOption()},onDropdownClose:()=>{ie?.(),W.resetSelectedOption()}}),{styleProps:no,rest:{type:ro,autoComplete:io,...ao}}=de(z),[G,K]=ct({value:l,defaultValue:M,finalValue:[],onChange:d}),{getPillProps:q,getListProps:J,handleInputKeyDown:Y}=ui({value:G,onChange:K,enabled:R&&!C&&!S}),[X,oo]=ct({value:et,defaultValue:x,finalValue:``,onChange:nt}),Z=e=>{oo(e),W.resetSelectedOption()},Q=un({name:`TagsInput`,classes:{},props:t,classNames:n,styles:a,unstyled:o}),{resolvedClassNames:so,resolvedStyles:co}=tt({props:t,styles:a,classNames:n}),lo=e=>{(I?I(e,G):G.some(t=>t.toLowerCase()===e.toLowerCase()))&&(h?.(e),!m)?Z(``):G.length>=O?ta?.(e):(oe?.(e),Z(``),e.length>0&&K([...G,e]))},uo=!S&&!C,es=e=>{if(ee?.(e),e.defaultPrevented||e.isPropagationStopped())return;let t=X.trim(),{length:n}=t;if(w.includes(e.key)&&n>0&&(K(aa({splitChars:w,allowDuplicates:m,maxTags:O,value:X,currentTags:G,isDuplicate:I,onDuplicate:h})),Z(``),e.preventDefault()),e.key===`Enter`&&n>0&&!e.nativeEvent.isComposing){if(e.preventDefault(),document.querySelector(`#${W.listId} [data-combobox-option][data-combobox-selected]`))return;lo(t)}e.key===`Backspace`&&n===0&&G.length>0&&!e.nativeEvent.isComposing&&!S&&(N?.(G[G.length-1]),K(G.slice(0,G.length-1))),Y(e)},ts=e=>{if(it?.(e),!S&&(e.preventDefault(),e.clipboardData)){let t=e.clipboardData.getData(`text/plain`);K(aa({splitChars:w,allowDuplicates:m,maxTags:O,value:`${X}${t}`,currentTags:G,isDuplicate:I,onDuplicate:h})),Z(``)}},ns=G.map((e,t)=>{let n=()=>{let n=G.slice();n.splice(t,1),K(n),N?.(e)},r=q(t);return di?F.jsx(P.Fragment,{children:di({option:eo[e]||{value:e,label:e,disabled:!1},value:e,onRemove:n,disabled:C||S,reorderProps:r})},`${e}-${t}`):F.jsx(ci,{withRemoveButton:!S,onRemove:n,unstyled:o,disabled:C,attributes:L,...Q(`pill`),...r,children:e},`${e}-${t}`)});P.useEffect(()=>{ae&&W.selectFirstOption()},[ae,G,X]);let rs=F.jsx(j.ClearButton,{...dr,onClear:()=>{K([]),Z(``),U.current?.focus(),W.openDropdown(),ea?.()}});return F.jsxs(F.Fragment,{children:[F.jsxs(j,{store:W,classNames:so,styles:co,unstyled:o,size:c,readOnly:S,__staticSelector:`TagsInput`,attributes:L,floatingHeight:b,onOptionSubmit:e=>{oe?.(e),Z(``),G.length>=O?ta?.(e):K([...G,eo[e].value]),W.resetSelectedOption()},...se,children:[F.jsx(j.DropdownTarget,{children:F.jsx(li,{...no,__staticSelector:`TagsInput`,classNames:so,styles:co,unstyled:o,size:c,className:r,style:i,variant:g,disabled:C,radius:D,rightSection:ot,__clearSection:rs,__clearable:lr&&G.length>0&&!C&&!S,__clearSectionMode:ur,rightSectionWidth:st,rightSectionPointerEvents:p,rightSectionProps:lt,leftSection:ut,leftSectionWidth:dt,leftSectionPointerEvents:en,leftSectionProps:tn,loading:la,loadingPosition:ua,loaderProps:da,inputContainer:k,inputWrapperOrder:nn,withAsterisk:rn,required:an,labelProps:on,descriptionProps:sn,errorProps:cn,successProps:ln,wrapperProps:dn,description:er,label:nr,error:rr,success:A,withErrorStyles:ir,withSuccessStyles:ar,__stylesApiProps:{...t,multiline:!0},id:B,mod:oi,attributes:L,children:F.jsxs(ci.Group,{disabled:C,unstyled:o,...Q(`pillsList`),...J(),children:[ns,F.jsx(j.EventsTarget,{autoComplete:io,withExpandedAttribute:!0,children:F.jsx(li.Field,{...ao,ref:to,...Q(`inputField`),unstyled:o,onKeyDown:es,onFocus:e=>{T?.(e),sa&&uo&&W.openDropdown()},onBlur:e=>{E?.(e),ra&&lo(X),W.closeDropdown()},onPaste:ts,value:X,onChange:e=>{ii(e)||Z(e.currentTarget.value)},required:an&&G.length===0,disabled:C,readOnly:S,id:B})})]})})}),F.jsx(ai,{data:ia({data:H,value:G}),hidden:S||C,filter:ce,search:X,limit:le,hiddenWhenEmpty:!0,withScrollArea:ue,maxDropdownHeight:y,unstyled:o,labelId:V,"aria-label":V?void 0:z[`aria-label`],renderOption:u,scrollAreaProps:na})]}),F.jsx(j.HiddenInput,{name:or,form:sr,value:G,valuesDivider:ri,disabled:C,...ti})]})});I.classes={...er.classes,...j.classes},I.displayName=`@mantine/core/TagsInput`;var sa=class extends nt{constructor(e,t){super(e,t)}bindMethods(){super.bindMethods(),this.fetchNextPage=this.fetchNextPage.bind(this),this.fetchPreviousPage=this.fetchPreviousPage.bind(this)}setOptions(e){e._type=`infinite`,super.setOptions(e)}getOptimisticResult(e){return e._type=`infinite`,super.getOptimisticResult(e)}fetchNextPage(e){return this.fetch({...e,meta:{fetchMore:{direction:`forward`}}})}fetchPreviousPage(e){return this.fetch({...e,meta:{fetchMore:{direction:`backward`}}})}createResult(e,t){let{state:n}=e,r=super.createResult(e,t),{isFetching:i,isRefetching:a,isError:o,isRefetchError:s}=r,c=n.fetchMeta?.fetchMore?.direction,l=o&&c===`forward`,M=i&&c===`forward`,d=o&&c===`backward`,f=i&&c===`backward`;return{...r,fetchNextPage:this.fetchNextPage,fetchPreviousPage:this.fetchPreviousPage,hasNextPage:en(t,n.data),hasPreviousPage:sn(t,n.data),isFetchNextPageError:l,isFetchingNextPage:M,isFetchPreviousPageError:d,isFetchingPreviousPage:f,isRefetchError:s&&!l&&!d,isRefetching:a&&!M&&!f}}},L=n(`outline`,`adjustments`,`Adjustments`,[[`path`,{d:`M4 10a2 2 0 1 0 4 0a2 2 0 0 0 -4 0`,key:`svg-0`}],[`path`,{d:`M6 4v4`,key:`svg-1`}],[`path`,{d:`M6 12v8`,key:`svg-2`}],[`path`,{d:`M10 16a2 2 0 1 0 4 0a2 2 0 0 0 -4 0`,key:`svg-3`}],[`path`,{d:`M12 4v10`,key:`svg-4`}],[`path`,{d:`M12 18v2`,key:`svg-5`}],[`path`,{d:`M16 7a2 2 0 1 0 4 0a2 2 0 0 0 -4 0`,key:`svg-6`}],[`path`,{d:`M18 4v1`,key:`svg-7`}],[`path`,{d:`M18 9v11`,key:`svg-8`}]]),ca=n(`outline`,`calendar-time`,`CalendarTime`,[[`path`,{d:`M11.795 21h-6.795a2 2 0 0 1 -2 -2v-12a2 2 0 0 1 2 -2h12a2 2 0 0 1 2 2v4`,key:`svg-0`}],[`path`,{d:`M14 18a4 4 0 1 0 8 0a4 4 0 1 0 -8 0`,key:`svg-1`}],[`path`,{d:`M15 3v4`,key:`svg-2`}],[`path`,{d:`M7 3v4`,key:`svg-3`}],[`path`,{d:`M3 11h16`,key:`svg-4`}],[`path`,{d:`M18 16.496v1.504l1 1`,key:`svg-5`}]]),la=n(`outline`,`key`,`Key`,[[`path`,{d:`M16.555 3.843l3.602 3.602a2.877 2.877 0 0 1 0 4.069l-2.643 2.643a2.877 2.877 0 0 1 -4.069 0l-.301 -.301l-6.558 6.558a2 2 0 0 1 -1.239 .578l-.175 .008h-1.172a1 1 0 0 1 -.993 -.883l-.007 -.117v-1.172a2 2 0 0 1 .467 -1.284l.119 -.13l.414 -.414h2v-2h2v-2l2.144 -2.144l-.301 -.301a2.877 2.877 0 0 1 0 -4.069l2.643 -2.643a2.877 2.877 0 0 1 4.069 0`,key:`svg-0`}],[`path`,{d:`M15 9h.01`,key:`svg-1`}]]),ua=n(`outline`,`mail`,`Mail`,[[`path`,{d:`M3 7a2 2 0 0 1 2 -2h14a2 2 0 0 1 2 2v10a2 2 0 0 1 -2 2h-14a2 2 0 0 1 -2 -2v-10`,key:`svg-0`}],[`path`,{d:`M3 7l9 6l9 -6`,key:`svg-1`}]]),da=n(`outline`,`rocket`,`Rocket`,[[`path`,{d:`M4 13a8 8 0 0 1 7 7a6 6 0 0 0 3 -5a9 9 0 0 0 6 -8a3 3 0 0 0 -3 -3a9 9 0 0 0 -8 6a6 6 0 0 0 -5 3`,key:`svg-0`}],[`path`,{d:`M7 14a6 6 0 0 0 -3 6a6 6 0 0 0 6 -3`,key:`svg-1`}],[`path`,{d:`M14 9a1 1 0 1 0 2 0a1 1 0 1 0 -2 0`,key:`svg-2`}]]);function R({run:e,done:t}){return ae({mutationFn:e,onSuccess:()=>t&&nr(t),onSettled:()=>void se.invalidateQueries()})}function z({title:e,confirm:t,color:n,fields:r=[],onClose:a,children:o,...c}){let{mutate:l,error:M,isPending:d}=R(c),f=M instanceof _?M.field:void 0;return F.jsx(ar,{opened:!0,onClose:a,title:e,closeOnClickOutside:!1,children:F.jsx(`form`,{onSubmit:e=>{e.preventDefault(),l(void 0,{onSuccess:a})},children:F.jsxs(p,{gap:`sm`,children:[o(e=>M&&e===f?an(M):void 0),M&&!r.includes(f??``)&&F.jsx(A,{color:`red`,children:s(M)}),F.jsxs(i,{justify:`end`,mt:`xs`,children:[F.jsx(T,{variant:`default`,onClick:a,children:`Back`}),F.jsx(T,{type:`submit`,color:n,loading:d,children:t})]})]})})})}function B({label:e,subject:t,warning:n,...r}){let{mutate:i,isPending:a}=R(r),[o,s]=P.useState(!1);return F.jsxs(F.Fragment,{children:[F.jsx(T,{size:`xs`,variant:`default`,"aria-label":`${e}: ${t}`,loading:a,onClick:()=>n?s(!0):i(void 0,{onError:e=>le(e)}),children:e}),o&&F.jsx(z,{title:`${e}: ${t}`,confirm:e,color:`red`,onClose:()=>s(!1),...r,children:()=>F.jsx(ot,{size:`sm`,children:n})})]})}function V({ids:e,retry:t}){let[n,r]=P.useState(``),{mutate:i,isPending:a}=R({run:async()=>{let n=[];for(let[i,a]of e.entries())r(`${D(i+1)} of ${D(e.length)}`),await t(a).catch(e=>n.push(e));let i=`${D(e.length-n.length)} of ${D(e.length)} are under way again`;n.length>0?le(n[0],i):nr(`${i}.`)}});return(e.length>1||a)&&F.jsx(T,{variant:`default`,size:`xs`,mb:`sm`,disabled:a,onClick:()=>i(),children:a?`Retrying ${n}…`:`Retry these ${D(e.length)}`})}var H=class extends String{__apiType;value;__meta__;constructor(e,t){super(e),this.value=e,this.__meta__=t}toString(){return this.value}},eo={"\n  query Policies {\n    policies {\n      name\n      description\n      event\n      about\n      waiting\n      deadLetters\n    }\n  }\n":new H(`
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
    `),"\n  query Letters($first: Int!, $after: ID, $policy: String) {\n    rows: deadLetters(policy: $policy, first: $first, after: $after) {\n      id\n      policy\n      error\n      step\n      attempts\n      event {\n        name\n        at\n        instance\n        data\n      }\n    }\n  }\n":new H(`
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
    `),"\n  mutation RetryLetter($id: ID!) {\n    deadLetterRetry(id: $id)\n  }\n":new H(`
    mutation RetryLetter($id: ID!) {
  deadLetterRetry(id: $id)
}
    `),"\n  mutation DropLetter($id: ID!) {\n    deadLetterDrop(id: $id)\n  }\n":new H(`
    mutation DropLetter($id: ID!) {
  deadLetterDrop(id: $id)
}
    `),"\n  query AllSchedules {\n    schedules {\n      name\n      description\n      at\n      cron\n      rrule\n      timezone\n      paused\n      nextRuns(first: 3)\n      lastRun\n      runs\n    }\n  }\n":new H(`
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
    `),"\n  mutation Pause($name: String!) {\n    schedulePause(name: $name) {\n      name\n    }\n  }\n":new H(`
    mutation Pause($name: String!) {
  schedulePause(name: $name) {
    name
  }
}
    `),"\n  mutation Resume($name: String!) {\n    scheduleResume(name: $name) {\n      name\n    }\n  }\n":new H(`
    mutation Resume($name: String!) {
  scheduleResume(name: $name) {
    name
  }
}
    `),"\n  query AllDeployments($first: Int!, $after: ID) {\n    rows: deployments(first: $first, after: $after) {\n      id\n      project\n      at\n      actor\n      changes\n      schemaChanges\n    }\n  }\n":new H(`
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
    `),"\n  query AllSettings {\n    settings {\n      name\n      json\n      fileJson\n    }\n  }\n":new H(`
    query AllSettings {
  settings {
    name
    json
    fileJson
  }
}
    `),"\n  mutation SetSetting($name: String!, $value: JSON!) {\n    settingSet(name: $name, value: $value) {\n      name\n    }\n  }\n":new H(`
    mutation SetSetting($name: String!, $value: JSON!) {
  settingSet(name: $name, value: $value) {
    name
  }
}
    `),"\n  query CaughtMail {\n    mail {\n      at\n      to\n      subject\n      body\n    }\n  }\n":new H(`
    query CaughtMail {
  mail {
    at
    to
    subject
    body
  }
}
    `),"\n  query Users($first: Int!, $after: ID, $search: String) {\n    rows: users(search: $search, first: $first, after: $after) {\n      id\n      name\n      email\n      title\n      manager\n      groups\n      admin\n      disabled\n    }\n  }\n":new H(`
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
    `),"\n  query UserExists($id: ID!) {\n    user(id: $id) {\n      id\n    }\n  }\n":new H(`
    query UserExists($id: ID!) {
  user(id: $id) {
    id
  }
}
    `),"\n  mutation SetUser($id: ID!, $input: UserInput!) {\n    userSet(id: $id, input: $input) {\n      id\n    }\n  }\n":new H(`
    mutation SetUser($id: ID!, $input: UserInput!) {
  userSet(id: $id, input: $input) {
    id
  }
}
    `),"\n  query Identities($user: ID!) {\n    oidcIssuer\n    identities(user: $user) {\n      issuer\n      subject\n      issuedAt\n    }\n  }\n":new H(`
    query Identities($user: ID!) {
  oidcIssuer
  identities(user: $user) {
    issuer
    subject
    issuedAt
  }
}
    `),"\n  mutation LinkIdentity($issuer: String!, $subject: String!, $user: ID!) {\n    identityLink(issuer: $issuer, subject: $subject, user: $user)\n  }\n":new H(`
    mutation LinkIdentity($issuer: String!, $subject: String!, $user: ID!) {
  identityLink(issuer: $issuer, subject: $subject, user: $user)
}
    `),"\n  mutation UnlinkIdentity($issuer: String!, $subject: String!) {\n    identityUnlink(issuer: $issuer, subject: $subject)\n  }\n":new H(`
    mutation UnlinkIdentity($issuer: String!, $subject: String!) {
  identityUnlink(issuer: $issuer, subject: $subject)
}
    `),"\n  query AllKeys($first: Int!, $after: ID, $user: ID) {\n    rows: keys(user: $user, first: $first, after: $after) {\n      id\n      user\n      label\n      createdAt\n      revokedAt\n    }\n  }\n":new H(`
    query AllKeys($first: Int!, $after: ID, $user: ID) {
  rows: keys(user: $user, first: $first, after: $after) {
    id
    user
    label
    createdAt
    revokedAt
  }
}
    `),"\n  mutation CreateKey($user: ID!, $label: String!) {\n    keyCreate(user: $user, label: $label) {\n      token\n    }\n  }\n":new H(`
    mutation CreateKey($user: ID!, $label: String!) {
  keyCreate(user: $user, label: $label) {
    token
  }
}
    `),"\n  mutation RevokeKey($id: ID!) {\n    keyRevoke(id: $id) {\n      id\n    }\n  }\n":new H(`
    mutation RevokeKey($id: ID!) {
  keyRevoke(id: $id) {
    id
  }
}
    `)};function U(e){return eo[e]??{}}var to=U(`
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
`),W=U(`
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
`),no=U(`
  mutation RetryLetter($id: ID!) {
    deadLetterRetry(id: $id)
  }
`),ro=U(`
  mutation DropLetter($id: ID!) {
    deadLetterDrop(id: $id)
  }
`),io=U(`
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
`),ao=U(`
  mutation Pause($name: String!) {
    schedulePause(name: $name) {
      name
    }
  }
`),G=U(`
  mutation Resume($name: String!) {
    scheduleResume(name: $name) {
      name
    }
  }
`),K={tabs:`_tabs_he62h_1`,table:`_table_he62h_27`,item:`_item_he62h_72`,code:`_code_he62h_98`};function q({rows:e,keyOf:t,columns:n}){let r=Object.entries(n);return F.jsxs(`table`,{className:K.table,children:[F.jsx(`thead`,{children:F.jsx(`tr`,{children:r.map(([e])=>F.jsx(`th`,{children:e===`Actions`?F.jsx(c,{children:e}):e},e))})}),F.jsx(`tbody`,{children:e.map(e=>F.jsx(`tr`,{children:r.map(([t,n],r)=>r===0?F.jsx(`th`,{scope:`row`,children:n(e)},t):F.jsx(`td`,{"data-label":t,children:F.jsx(`div`,{children:n(e)})},t))},t(e)))})]})}function J({children:e}){return F.jsx(ot,{component:`span`,display:`block`,size:`xs`,c:`dimmed`,fw:400,className:`prose`,children:e})}function Y({title:e,note:t,opened:n=!1,children:r}){let[i,a]=P.useState(n);return F.jsxs(`details`,{className:K.item,open:i,onToggle:e=>a(e.currentTarget.open),children:[F.jsxs(`summary`,{children:[F.jsx(or,{size:16,"aria-hidden":!0}),F.jsxs(cn,{component:`span`,miw:0,fw:600,className:`prose`,children:[e,F.jsx(J,{children:t})]})]}),i&&F.jsx(`div`,{children:r})]})}function X({document:e,variables:t,refetchInterval:n,empty:r,children:i}){let a=function(e,t){return o(e,sa,t)}({queryKey:[...l.query(e,t).queryKey,`pages`],queryFn:async({pageParam:n,signal:r})=>(await l.request(e,{...t,first:51,after:n},{signal:r,exact:!0})).rows,initialPageParam:null,getNextPageParam:e=>e.length>50?e[49]?.id:void 0,select:({pages:e})=>e.flatMap(e=>e.slice(0,50)),placeholderData:it,refetchInterval:n});return F.jsxs(F.Fragment,{children:[F.jsx(v,{query:a,children:e=>e.length>0?i(e):r}),a.hasNextPage&&F.jsx(T,{variant:`default`,mt:`sm`,loading:a.isFetchingNextPage,onClick:()=>void a.fetchNextPage(),children:`Show more`})]})}var oo=e=>l.request(no,{id:e});function Z({letter:e,opened:t}){let{id:n,policy:r,event:a}=e,o=F.jsxs(F.Fragment,{children:[a.name,` · `,F.jsx(y,{at:a.at}),` · `,S(e.attempts,`try`,`tries`),`
`,e.error.slice(0,200)]});return F.jsx(Y,{title:r,note:o,opened:t,children:F.jsxs(p,{gap:`sm`,children:[F.jsx(A,{color:`red`,title:e.step?`The step ${e.step} failed`:`Its condition failed`,className:`prose`,children:e.error}),F.jsx(`pre`,{className:K.code,children:JSON.stringify(a.data,null,2)}),F.jsxs(i,{gap:`xs`,children:[F.jsx(B,{label:`Retry`,subject:r,run:()=>oo(n),done:`It runs again, and comes back here if it fails.`}),F.jsx(B,{label:`Drop`,subject:r,warning:`The policy will never finish with this event. The steps that it has done stay done.`,run:()=>l.request(ro,{id:n}),done:`Dropped.`}),a.instance&&F.jsx(T,{component:d,href:`/instances/${a.instance}`,size:`xs`,variant:`default`,children:`Open the request`})]})]})})}function Q({policies:e}){return F.jsx(k,{title:`Policies`,children:F.jsx(q,{rows:e,keyOf:({name:e})=>e,columns:{Policy:({name:e,description:t})=>F.jsxs(F.Fragment,{children:[e,F.jsx(J,{children:t})]}),"Reacts to":({event:e,about:t})=>t?`${e} of ${t}`:e,Waiting:({waiting:e})=>D(e),"Dead letters":({deadLetters:e})=>e>0?F.jsx(C,{color:`red`,children:D(e)}):`0`}})})}var so=U(`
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
`),co=U(`
  query AllSettings {
    settings {
      name
      json
      fileJson
    }
  }
`),lo=U(`
  mutation SetSetting($name: String!, $value: JSON!) {
    settingSet(name: $name, value: $value) {
      name
    }
  }
`),uo=U(`
  query CaughtMail {
    mail {
      at
      to
      subject
      body
    }
  }
`),es=e=>e.startsWith(`!`);function ts({deployment:e,opened:t}){let{project:n,at:r,actor:i,changes:a,schemaChanges:o}=e,s=o.filter(es),c=F.jsxs(F.Fragment,{children:[n,` `,s.length>0&&F.jsxs(C,{color:`red`,children:[S(s.length,`change breaks`,`changes break`),` clients`]})]}),l=[rn(r),m(i),S(a.length,`change`)].join(` · `);return F.jsx(Y,{title:c,note:l,opened:t,children:F.jsxs(p,{gap:`xs`,children:[F.jsx(ns,{title:`Definitions and people`,lines:a}),F.jsx(ns,{title:`GraphQL schema`,lines:[...s,...o.filter(e=>!es(e))]})]})})}function ns({title:e,lines:t}){let[n,r]=P.useState(12);return F.jsxs(F.Fragment,{children:[F.jsx(ln,{order:3,children:e}),F.jsxs(`div`,{className:K.code,children:[t.length===0&&`No changes`,t.slice(0,n).map(e=>F.jsx(`div`,{"data-change":e[0],children:e},e)),t.length>n&&F.jsxs(te,{component:`button`,inherit:!0,underline:`always`,onClick:()=>r(n+1e3),children:[D(t.length-n),` more`]})]})]})}var rs=U(`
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
`),is=U(`
  query UserExists($id: ID!) {
    user(id: $id) {
      id
    }
  }
`),as=U(`
  mutation SetUser($id: ID!, $input: UserInput!) {
    userSet(id: $id, input: $input) {
      id
    }
  }
`),os=U(`
  query Identities($user: ID!) {
    oidcIssuer
    identities(user: $user) {
      issuer
      subject
      issuedAt
    }
  }
`),ss=U(`
  mutation LinkIdentity($issuer: String!, $subject: String!, $user: ID!) {
    identityLink(issuer: $issuer, subject: $subject, user: $user)
  }
`),cs=U(`
  mutation UnlinkIdentity($issuer: String!, $subject: String!) {
    identityUnlink(issuer: $issuer, subject: $subject)
  }
`),ls=U(`
  query AllKeys($first: Int!, $after: ID, $user: ID) {
    rows: keys(user: $user, first: $first, after: $after) {
      id
      user
      label
      createdAt
      revokedAt
    }
  }
`),us=U(`
  mutation CreateKey($user: ID!, $label: String!) {
    keyCreate(user: $user, label: $label) {
      token
    }
  }
`),ds=U(`
  mutation RevokeKey($id: ID!) {
    keyRevoke(id: $id) {
      id
    }
  }
`),ec={id:``,name:null,email:null,title:null,manager:null,groups:[],admin:!1,disabled:!1};function tc({user:e,onClose:t}){let[n,r]=P.useState({}),[i,a]=P.useState(e!==ec),o={...e,...n},s=e=>r({...n,...e}),c=function(e){let{data:t}=h({...l.query(os,{user:e.id||`?`}),gcTime:0}),n=t?.oidcIssuer,r=t?.identities.filter(e=>e.issuer===n).map(({subject:e})=>e)??[],[i=r,a]=P.useState();return{issuer:n,subjects:i,setSubjects:a,save:async function(e){if(n){for(let t of i)r.includes(t)||await l.request(ss,{issuer:n,subject:t,user:e});for(let e of r)i.includes(e)||await l.request(cs,{issuer:n,subject:e})}}}}(e),M=dt().id===e.id;return F.jsx(z,{title:e===ec?`Add a user`:`Edit ${e.name??e.id}`,confirm:`Save`,fields:[`id`,`name`,`email`,`title`,`manager`,`groups`,`subject`],run:async function(){let{id:t=e.id,...r}=n;if(!i&&(await l.request(is,{id:t})).user)throw new _(`CONFLICT`,`there is already a user of this name`,`id`);await l.request(as,{id:t,input:r}),a(!0),await c.save(t)},done:`Saved.`,onClose:t,children:e=>{let t=(t,n)=>F.jsx(b,{label:n,value:o[t]??``,error:e(t),onChange:e=>s({[t]:e.target.value||null})});return F.jsxs(F.Fragment,{children:[!i&&F.jsx(b,{label:`User name`,description:`Definitions name the user by it. It cannot be changed.`,required:!0,"data-autofocus":!0,value:o.id,error:e(`id`),onChange:e=>s({id:e.target.value})}),t(`name`,`Full name`),t(`email`,`E-mail address`),t(`title`,`Job title`),F.jsx(u,{label:`Manager`,value:o.manager??null,error:e(`manager`),onChange:e=>s({manager:e})}),F.jsx(I,{label:`Groups`,description:`Press Enter after each.`,splitChars:[],value:o.groups,error:e(`groups`),onChange:e=>s({groups:e})}),c.issuer&&F.jsx(I,{label:`Single sign-on subjects`,description:`Whoever has one of these as their sub at ${c.issuer} signs in as this user.`,splitChars:[],value:c.subjects,error:e(`subject`),onChange:c.setSubjects}),!M&&F.jsxs(F.Fragment,{children:[F.jsx(ti,{label:`Administrator`,description:`Sees and manages everything.`,checked:o.admin,onChange:e=>s({admin:e.target.checked})}),F.jsx(ti,{label:`Disabled`,description:`Signs the user out, and revokes their keys for good.`,checked:o.disabled,onChange:e=>s({disabled:e.target.checked})})]})]})}})}var nc={User:({id:e,name:t,email:n,admin:r,disabled:i})=>F.jsxs(F.Fragment,{children:[t??e,` `,r&&F.jsx(C,{color:`blue`,children:`Administrator`}),` `,i&&F.jsx(C,{color:`orange`,children:`Disabled`}),F.jsx(J,{children:[t&&e,n].filter(Boolean).join(` · `)})]}),Title:({title:e})=>e,Manager:({manager:e})=>e&&F.jsx(M,{id:e}),Groups:({groups:e})=>e.length>0&&F.jsx(i,{gap:4,children:e.map(e=>F.jsx(C,{color:`gray`,children:e},e))})},rc=r(`
  query FailedInstances($processes: [String!], $first: Int, $after: String, $last: Int, $before: String) {
    instances(where: { _state: { eq: ERROR }, _process: { in: $processes } }, first: $first, after: $after, last: $last, before: $before) {
      totalCount
      pageInfo {
        hasNextPage
        hasPreviousPage
        startCursor
        endCursor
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
`),ic=r(`
  subscription Failures($after: String) {
    events(after: $after, kinds: [INSTANCE_FAILED, INSTANCE_REPAIRED, INSTANCE_CANCELLED]) {
      cursor
    }
  }
`);async function ac(e){let{instanceRetry:t}=await g.request(cr,{id:e});if(t._state===`ERROR`)throw Error(`The others failed again. Mend their causes first`)}function oc({instance:e,opened:t}){let[n,r]=P.useState(!1),a=F.jsxs(F.Fragment,{children:[di(e._process).process,` · `,e._originator.name,` · started `,F.jsx(y,{at:e._startedAt}),`
`,ie(e._errors[0]?.message.slice(0,200)??``)]});return F.jsxs(Y,{title:e._folio,note:a,opened:t,children:[F.jsx(ur,{instance:e}),F.jsxs(i,{gap:`xs`,mt:`sm`,children:[F.jsx(T,{component:d,href:`/instances/${e.id}`,size:`xs`,variant:`default`,children:`Open the request`}),F.jsx(T,{size:`xs`,variant:`default`,onClick:()=>r(!0),children:`Cancel the request`})]}),n&&F.jsx(lr,{id:e.id,onClose:()=>r(!1)})]})}var sc=({id:e,label:t})=>t||`Key ${e}`,cc={Key:sc,User:({user:e})=>F.jsx(M,{id:e}),Created:({createdAt:e})=>F.jsx(y,{at:e}),State:({revokedAt:e})=>e?F.jsx(C,{color:`gray`,children:`Revoked`}):F.jsx(C,{color:`green`,children:`Active`}),Actions:e=>!e.revokedAt&&F.jsx(B,{label:`Revoke`,subject:sc(e),warning:`Whatever uses this key stops working at once, and browsers that signed in with it are signed out. This cannot be undone.`,run:()=>l.request(ds,{id:e.id}),done:`Revoked.`})};function lc({onCreated:e,onClose:t}){let[n,r]=P.useState(null),[i,a]=P.useState(``);return F.jsx(z,{title:`Create an API key`,confirm:`Create`,fields:[`user`,`label`],run:async function(){if(!n)throw new _(`BAD_USER_INPUT`,`choose a user from the list`,`user`);e((await l.request(us,{user:n,label:i})).keyCreate.token)},onClose:t,children:e=>F.jsxs(F.Fragment,{children:[F.jsx(u,{label:`User`,description:`The key has this user’s rights.`,value:n,error:e(`user`),onChange:r}),F.jsx(b,{label:`Label`,description:`What it is for.`,value:i,error:e(`label`),onChange:e=>a(e.target.value)})]})})}var uc=r(`
  mutation RunSchedule($name: String!) {
    eventRaise(name: $name) {
      cursor
    }
  }
`),dc={Schedule:({name:e,description:t})=>F.jsxs(F.Fragment,{children:[e,F.jsx(J,{children:t})]}),Rule:({at:e,cron:t,rrule:n,timezone:r})=>F.jsxs(F.Fragment,{children:[e?`Once`:F.jsx(N,{children:t??n}),F.jsx(J,{children:r})]}),"Next runs, your time":function({paused:e,nextRuns:[t,...n]}){return t?F.jsxs(F.Fragment,{children:[rn(t),F.jsx(J,{children:n.map(rn).join(`
`)})]}):F.jsx(C,{color:e?`orange`:`gray`,children:e?`Paused`:`Ended`})},"Last run":({lastRun:e,runs:t})=>e?F.jsxs(F.Fragment,{children:[F.jsx(y,{at:e}),F.jsx(J,{children:S(t,`run`)})]}):`Never`,Actions:({name:e,paused:t,nextRuns:n})=>F.jsxs(F.Fragment,{children:[(t||n.length>0)&&F.jsx(B,{label:t?`Resume`:`Pause`,subject:e,run:()=>t?l.request(G,{name:e}):l.request(ao,{name:e}),done:t?`Resumed.`:`Paused. The runs that fall into the pause are skipped.`}),F.jsx(B,{label:`Run now`,subject:e,warning:`This raises its event once, which sets off the policies and requests that wait for it. The planned runs stay as they are.`,run:()=>g.request(uc,{name:e}),done:`Its event is raised.`})]})},$=e=>typeof JSON.parse(e);function el(e){return $(e)===`number`?D(e):$(e)===`string`?F.jsx(`span`,{className:`prose`,children:JSON.parse(e)}):F.jsx(N,{children:e})}function tl({setting:{name:e,json:t},onClose:n}){let r=$(t),[i,a]=P.useState($(t)===`number`?D(t,{grouped:!1}):$(t)===`string`?JSON.parse(t):JSON.stringify(re(t),null,2));return F.jsx(z,{title:`Change ${e}`,confirm:`Save`,fields:[`value`],run:async()=>l.request(lo,{name:e,value:function(e,t){if(e===`string`)return t;try{return re(e===`number`?ce(t)??``:t)}catch{throw new _(`BAD_USER_INPUT`,e===`number`?`write a number, such as ${D(`1234.5`)}`:`this is not JSON`,`value`)}}(r,i)}),done:`Saved.`,onClose:n,children:e=>{let t={label:`Value`,description:`It counts from now on, until a deployment changes it.`,value:i,error:e(`value`),"data-autofocus":!0,onChange:e=>a(e.target.value)};return r===`boolean`?F.jsx(x,{data:[`true`,`false`],...t}):r===`number`?F.jsx(b,{inputMode:`decimal`,...t}):F.jsx(ea,{rows:5,...t})}})}var nl={href:`/ops`,label:`Failed`,View:function(){let e=et().data?.filter(e=>e.canManage)??[],t=O().get(`process`)??``,[n,r]=dr(t,{first:50}),i=t?[t]:e.map(({name:e})=>e),o=h({...g.query(rc,{processes:i,...n}),placeholderData:it}),s=a(()=>void g.refresh(rc),2e3);dn(ic,{},{onData:s,onGap:s});let c=F.jsx(x,{"aria-label":`Process`,data:[{value:``,label:`All processes`},...e.map(e=>({value:e.name,label:tn(e)}))],value:t,onChange:e=>lt({process:e.target.value})});return F.jsx(k,{title:`Failed requests`,actions:e.length>1&&c,children:F.jsx(v,{query:o,children:({instances:{nodes:e,totalCount:t,pageInfo:n}})=>t===0?F.jsx(E,{icon:ir,title:`Nothing is stuck`,children:`A request that stops on an error appears here, with the ways to repair it.`}):F.jsxs(F.Fragment,{children:[F.jsx(V,{ids:e.map(({id:e})=>e),retry:ac}),e.map(e=>F.jsx(oc,{instance:e,opened:t===1},e.id)),F.jsx(sr,{label:`Pages`,summary:`${S(t,`request has`,`requests have`)} failed`,size:50,page:e.length>0?n:{hasPreviousPage:!0,hasNextPage:!1},onChange:r})]})})})}},rl=[{href:`/ops/dead-letters`,label:`Dead letters`,View:function(){let e=O().get(`policy`),t=h({...l.query(to),refetchInterval:5e3}).data?.policies??[],n=F.jsx(x,{"aria-label":`Policy`,data:[{value:``,label:`All policies`},...t.map(({name:e})=>e)],value:e??``,onChange:e=>lt({policy:e.target.value})}),r=F.jsx(E,{icon:ir,title:`No dead letters`,children:`When a policy has used up its tries on an event, the run waits here until you retry or drop it.`});return F.jsxs(F.Fragment,{children:[F.jsx(k,{title:`Dead letters`,actions:t.length>1&&n,children:F.jsx(X,{document:W,variables:{policy:e},refetchInterval:5e3,empty:r,children:e=>F.jsxs(F.Fragment,{children:[F.jsx(V,{ids:e.map(({id:e})=>e),retry:oo}),e.map(t=>F.jsx(Z,{letter:t,opened:e.length===1},t.id))]})})}),t.length>0&&F.jsx(Q,{policies:t})]})}},{href:`/ops/schedules`,label:`Schedules`,View:function(){return F.jsx(k,{title:`Schedules`,children:F.jsx(v,{query:h({...l.query(io),refetchInterval:15e3}),children:({schedules:e})=>e.length>0?F.jsx(q,{rows:e,keyOf:({name:e})=>e,columns:dc}):F.jsx(E,{icon:ca,title:`No schedules`,children:`Deploy a schedule document to start work at set times.`})})})}},{href:`/ops/deployments`,label:`Deployments`,View:function(){return F.jsx(k,{title:`Deployments`,children:F.jsx(X,{document:so,variables:{},empty:F.jsx(E,{icon:da,title:`Nothing is deployed`,children:`Run routeslip deploy with a folder of definitions.`}),children:e=>e.map((e,t)=>F.jsx(ts,{deployment:e,opened:t===0},e.id))})})}},{href:`/ops/directory`,label:`Directory`,View:function(){let[e,t]=P.useState(``),[n]=ri(e,200),[r,i]=P.useState(),a=e=>F.jsx(T,{size:`xs`,variant:`default`,"aria-label":`Edit: ${e.name??e.id}`,onClick:()=>i(e),children:`Edit`});return F.jsxs(k,{title:`Directory`,actions:F.jsx(T,{onClick:()=>i(ec),children:`Add user`}),children:[F.jsx(b,{type:`search`,"aria-label":`Search the directory`,placeholder:`Name, address, title or group`,leftSection:F.jsx(ne,{size:16,"aria-hidden":!0}),maw:360,mb:`md`,value:e,onChange:e=>t(e.target.value)}),F.jsx(X,{document:rs,variables:{search:n},empty:F.jsx(E,{icon:ue,color:`gray`,title:`Nobody matches`,children:`Search for part of a name, an address, a title or a group.`}),children:e=>F.jsx(q,{rows:e,keyOf:({id:e})=>e,columns:{...nc,Actions:a}})}),r&&F.jsx(tc,{user:r,onClose:()=>i(void 0)})]})}},{href:`/ops/keys`,label:`Keys`,View:function(){let[e,t]=P.useState(null),[n,r]=P.useState(!1),[a,o]=P.useState(``);return F.jsxs(k,{title:`API keys`,actions:F.jsx(T,{onClick:()=>r(!0),children:`Create key`}),children:[a&&F.jsx(A,{color:`green`,mb:`md`,title:`Copy the key now: it cannot be shown again`,children:F.jsxs(i,{gap:`xs`,children:[F.jsx(N,{className:`prose`,children:a}),F.jsx(ra,{value:a,children:({copied:e,copy:t})=>F.jsx(T,{size:`xs`,variant:`default`,onClick:t,children:e?`Copied`:`Copy`})})]})}),F.jsx(u,{"aria-label":`Only the keys of`,placeholder:`All users`,maw:360,mb:`md`,value:e,onChange:t}),F.jsx(X,{document:ls,variables:{user:e},empty:F.jsx(E,{icon:la,color:`gray`,title:`No keys`,children:`Create one for a program, or for a person who signs in with it.`}),children:e=>F.jsx(q,{rows:e,keyOf:({id:e})=>e,columns:cc})}),n&&F.jsx(lc,{onCreated:o,onClose:()=>r(!1)})]})}},{href:`/ops/settings`,label:`Settings`,View:function(){let[e,t]=P.useState(),n={Setting:({name:e})=>e,Value:({json:e})=>el(e),"In its file":({json:e,fileJson:t})=>e===t?`The same`:el(t),Actions:e=>F.jsx(T,{size:`xs`,variant:`default`,"aria-label":`Change: ${e.name}`,onClick:()=>t(e),children:`Change`})};return F.jsxs(k,{title:`Settings of the processes`,children:[F.jsx(v,{query:h(l.query(co)),children:({settings:e})=>e.length>0?F.jsx(q,{rows:e,keyOf:({name:e})=>e,columns:n}):F.jsx(E,{icon:L,title:`No settings`,children:`Deploy a settings document with values, such as a limit, that you can then change here.`})}),e&&F.jsx(tl,{setting:e,onClose:()=>t(void 0)})]})}}],il={href:`/ops/mail`,label:`Mail`,View:function(){return F.jsx(k,{title:`Caught mail`,children:F.jsx(v,{query:h({...l.query(uo),refetchInterval:3e3}),children:({mail:e})=>e.length===0?F.jsx(E,{icon:ua,title:`No mail yet`,children:`Unless it has a mail server, routeslip dev sends no mail and keeps it here. Start a request that notifies someone.`}):e.map(({at:e,to:t,subject:n,body:r},i)=>F.jsx(Y,{title:n,note:F.jsxs(F.Fragment,{children:[`To `,t.join(`, `),` · `,F.jsx(y,{at:e})]}),opened:i===0,children:F.jsx(`pre`,{className:K.code,children:r.split(/(https?:\/\/\S+)/).map((e,t)=>t%2==1&&st(e)?F.jsx(te,{href:e,target:`_blank`,rel:`noreferrer`,inherit:!0,underline:`always`,children:e},t):e)})},`${e} ${t.join()}`))})})}},al=e=>e?.scrollIntoView({block:`nearest`,inline:`center`});function ol(){let e=ee()[0].replace(/\/$/,``),{admin:t}=dt(),n=[nl,...rl,...h(nn).data?.dev?[il]:[]],r=n.find(({href:t})=>t===e);return F.jsxs(oe,{title:`Operations`,children:[t&&F.jsx(`nav`,{"aria-label":`Operations`,className:K.tabs,children:n.map(({href:t,label:n})=>F.jsx(d,{href:t,"aria-current":t===e?`page`:void 0,ref:t===e?al:void 0,children:n},t))}),F.jsx(v,{query:et(),children:e=>r?t||r===nl&&e.some(e=>e.canManage)?F.jsx(r.View,{}):F.jsxs(w,{children:[`It is for administrators`,r===nl&&`, and for those who manage a process`,`.`]}):F.jsx(rr,{what:`page`})})]})}export{ol as default};