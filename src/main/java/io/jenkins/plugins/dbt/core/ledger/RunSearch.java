package io.jenkins.plugins.dbt.core.ledger;

import io.jenkins.plugins.dbt.core.run.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * Finds a page of the run list. There are two ways, and each is slow where the other is quick: to find the runs in the
 * range and sort them, or to walk the sorted index of all runs and pick those in the range. A bounded count chooses.
 */
public final class RunSearch {
    private static final int MOST_TO_SORT = 10_000;

    /** A WHERE clause with its values. */
    private static final class Conditions {
        private final StringJoiner sql = new StringJoiner(" AND ", " WHERE ", "");
        private final List<Object> values = new ArrayList<>();

        void add(String condition, Object... bound) {
            sql.add(condition);
            values.addAll(List.of(bound));
        }

        Object[] valuesAnd(Object... more) {
            return Stream.concat(values.stream(), Stream.of(more)).toArray();
        }
    }

    private final Database database;

    RunSearch(Database database) {
        this.database = database;
    }

    public List<Run> page(RunFilter filter, RunOrder order, boolean ascending, int offset, int limit) {
        return database.transaction(() -> {
            boolean walk = walksSortedIndex(filter, order);
            Conditions conditions = indexed(filter, walk);
            addUnindexed(conditions, filter);
            String runs = "runs r INDEXED BY " + (walk ? order.index() : narrowestIndex(filter));
            String tables = order != RunOrder.JOB
                    ? runs
                    : (walk ? "jobs j CROSS JOIN %s" : "%s CROSS JOIN jobs j").formatted(runs) + " ON j.id = job_id";
            List<Long> ids = database.list(
                    "SELECT r.id FROM %s %s ORDER BY %s LIMIT ? OFFSET ?"
                            .formatted(tables, conditions.sql, order.clause(ascending)),
                    Row::firstNumber,
                    conditions.valuesAnd(limit, offset));
            return database.list(
                    "SELECT r.* FROM json_each(?) page CROSS JOIN runs r ON r.id = page.value", RunFinder::read, ids);
        });
    }

    private boolean walksSortedIndex(RunFilter filter, RunOrder order) {
        // A search has to read each run, which is quick only in the order in which they lie in the file.
        if (filter.backfillId() != null || filter.text() != null && order != RunOrder.ID) {
            return false;
        }
        Conditions conditions = indexed(filter, false);
        String sql = "SELECT count(*) FROM (SELECT 1 FROM runs INDEXED BY %s %s LIMIT ?)"
                .formatted(narrowestIndex(filter), conditions.sql);
        return database.number(sql, conditions.valuesAnd(MOST_TO_SORT)) == MOST_TO_SORT;
    }

    private static String narrowestIndex(RunFilter filter) {
        if (filter.backfillId() != null) {
            return "runs_of_backfill";
        }
        return filter.jobIds() == null ? "runs_in_range" : "runs_of_job_in_range";
    }

    /** While walking, a unary plus keeps SQLite from seeking by a filtered column, which would lose the order. */
    private static Conditions indexed(RunFilter filter, boolean walk) {
        String plus = walk ? "+" : "";
        Conditions conditions = new Conditions();
        conditions.add("listed_until >= ?", filter.from());
        conditions.add(plus + "status IN (SELECT value FROM json_each(?))", filter.statuses());
        Optional.ofNullable(filter.jobIds())
                .ifPresent(ids -> conditions.add(plus + "job_id IN (SELECT value FROM json_each(?))", ids));
        Optional.ofNullable(filter.backfillId()).ifPresent(id -> conditions.add("backfill_id = ?", id));
        return conditions;
    }

    private static void addUnindexed(Conditions conditions, RunFilter filter) {
        Optional.ofNullable(filter.to())
                .ifPresent(to -> conditions.add(
                        "(listed_until <= ? OR finished_at IS NULL OR queued_at BETWEEN ? AND ?)",
                        to,
                        filter.from(),
                        to));
        Optional.ofNullable(filter.text()).ifPresent(text -> {
            String pattern = "%" + text.replaceAll("[%_!]", "!$0") + "%";
            conditions.add(
                    """
                    (+r.id = CAST(? AS INTEGER) OR +job_id IN (SELECT id FROM jobs WHERE name LIKE ? ESCAPE '!')
                        OR r.command LIKE ? ESCAPE '!' OR triggered_by LIKE ? ESCAPE '!' OR commit_id LIKE ? ESCAPE '!')
                    """,
                    text.matches("#?\\d+") ? text.replace("#", "") : "0",
                    pattern,
                    pattern,
                    pattern,
                    pattern.substring(1));
        });
    }
}
