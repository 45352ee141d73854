import { type ComponentChildren, Fragment } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { Icon } from "../Icon";
import { Scroller } from "../Scroller";
import { useVirtualRows } from "./useVirtualRows";

/** In pixels, as table.css has it. */
const ROW_HEIGHT = 46;

export interface Sort<K extends string> {
  by: K;
  order: "asc" | "desc";
}

export interface Column<T, K extends string> {
  /** Gives the column's cells the class `dbt-col-NAME`. */
  name: string;
  header: ComponentChildren;
  /** The order that the first click on the header gives. A column without it cannot be sorted. */
  sort?: Sort<K>;
  numeric?: boolean;
  cell: (row: T) => ComponentChildren;
}

interface Props<T, K extends string> {
  label: string;
  class: string;
  columns: Column<T, K>[];
  rows: T[];
  keyOf: (row: T) => string | number;
  /** Changes when the reader asks for other rows or another order; the table then goes back to its start. */
  question: string;
  /** How many rows lie above the view at the start. */
  start?: number;
  sort: Sort<K>;
  onSort: (sort: Sort<K>) => void;
}

/** A sortable table of any length. A click on a row is a click on the row's `.dbt-row-link`. */
export function DataTable<T, K extends string>(props: Props<T, K>) {
  const { label, columns, rows, keyOf, question, start, sort, onSort } = props;
  const [pinned, setPinned] = useState<string | number | null>(null);
  const { scroller, rewind, measure, items, tail } = useVirtualRows({ rows, keyOf, height: ROW_HEIGHT, pinned, start });
  useLayoutEffect(rewind, [question]);

  const spacer = (height: number) =>
    height > 0 && (
      // biome-ignore lint/a11y/noAriaHiddenOnFocusable: a table row cannot be focused
      <tr class="dbt-table__spacer" aria-hidden="true" style={{ height: `${height}px` }} />
    );

  return (
    <Scroller label={label} class={`dbt-table ${props.class}`} elementRef={scroller}>
      <table class="jenkins-table" aria-rowcount={rows.length + 1}>
        <thead>
          <tr aria-rowindex={1}>
            {columns.map((column) => (
              <Header key={column.name} column={column} sort={sort} onSort={onSort} />
            ))}
          </tr>
        </thead>
        <tbody>
          {items.map(({ row, key, index, gap }) => (
            <Fragment key={key}>
              {spacer(gap)}
              <tr
                ref={measure}
                data-index={index}
                data-key={key}
                aria-rowindex={index + 2}
                onFocusIn={() => setPinned(key)}
                onClick={openRow}
              >
                {columns.map((column) => (
                  <td key={column.name} class={cellClass(column)}>
                    {column.cell(row)}
                  </td>
                ))}
              </tr>
            </Fragment>
          ))}
          {spacer(tail)}
        </tbody>
      </table>
    </Scroller>
  );
}

function cellClass(column: { name: string; numeric?: boolean }): string {
  return `dbt-col-${column.name} ${column.numeric ? "dbt-numeric" : ""}`;
}

function openRow(event: MouseEvent) {
  const onControl = (event.target as Element).closest("a, button, .dbt-col-select");
  if (!onControl && getSelection()?.type !== "Range") {
    const { ctrlKey, metaKey, shiftKey } = event;
    (event.currentTarget as Element)
      .querySelector(".dbt-row-link")
      ?.dispatchEvent(new MouseEvent("click", { ctrlKey, metaKey, shiftKey }));
  }
}

function Header<T, K extends string>(props: { column: Column<T, K> } & Pick<Props<T, K>, "sort" | "onSort">) {
  const { column, sort, onSort } = props;
  const first = column.sort;
  const active = first?.by === sort.by;
  const ascending = sort.order === "asc";
  const direction = ascending ? "ascending" : "descending";
  return (
    <th scope="col" class={cellClass(column)} aria-sort={active ? direction : undefined}>
      {first ? (
        <button
          type="button"
          class="dbt-table__sort"
          onClick={() => onSort(active ? { by: sort.by, order: ascending ? "desc" : "asc" } : first)}
        >
          {column.header}
          {active && <Icon name={ascending ? "up" : "down"} />}
        </button>
      ) : (
        column.header
      )}
    </th>
  );
}
