import { NativeSelect } from "@mantine/core";
import type { Process } from "../api/processes";
import { labelOf } from "../locale/words";
import { setParams } from "../ui/url";
import { usePhone } from "./DataList";
import { clearFilters, type ListState } from "./state";

/** Narrows a list to one process. The filters on another's data go. */
export function ProcessSelect({ processes, process, state }: { processes: Process[]; process: Process | undefined; state: ListState }) {
  return (
    <NativeSelect
      aria-label="Process"
      flex={usePhone() ? "1 1 6rem" : "0 1 13rem"}
      value={process?.name ?? ""}
      data={[{ value: "", label: "All processes" }, ...processes.map((one) => ({ value: one.name, label: labelOf(one) }))]}
      onChange={({ currentTarget }) => {
        clearFilters({ filters: state.filters.filter(({ column }) => !column.key.startsWith("_")) });
        setParams({ process: currentTarget.value, columns: null, q: state.search });
      }}
    />
  );
}
