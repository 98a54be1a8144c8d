import{Qt as e,Rt as t,lt as n}from"./index-BCUMBc_N.js";var r=n(`
  query ProcessDiagram($process: String!) {
    processes(name: $process) {
      diagram {
        ...Diagram
      }
    }
  }
`),i=n=>e({...t.query(r,{process:n}),select:({processes:e})=>e[0]?.diagram??null});export{i as t};