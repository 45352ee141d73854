package io.jenkins.plugins.dbt.core.event;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.Worded;
import io.jenkins.plugins.dbt.core.schedule.Names;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;

/**
 * One report of a loader. The ledger stores this as JSON, so the components keep their names.
 *
 * @param connector never null for a success or a failure
 * @param delivery the same each time that this report is sent; null if a repeat cannot be told from another sync
 * @param at when the sync ended, if the loader says
 * @param tables those with new rows; empty if the loader does not say
 * @param note the loader's word for an event that is no sync, or that a Pipeline reported it; any reader of the project sees it
 */
public record SyncEvent(
        Kind kind,
        @CheckForNull Connector connector,
        @CheckForNull String delivery,
        @CheckForNull Instant at,
        @CheckForNull Long rows,
        List<String> tables,
        @CheckForNull String note) {

    public static final int MOST_TABLES = 10_000;

    private static final int MOST_TABLES_KEPT = 20;

    public enum Kind implements Worded {
        SUCCESS,
        FAILURE,
        TEST,
        OTHER
    }

    public SyncEvent {
        tables = List.copyOf(tables);
    }

    /** An event that says nothing of a sync. */
    public static SyncEvent aside(Kind kind, @CheckForNull Connector connector, @CheckForNull String note) {
        return new SyncEvent(kind, connector, null, null, null, List.of(), note);
    }

    /**
     * A report in the plain form.
     *
     * @param status null for a success
     * @param id of the sync
     */
    public static SyncEvent plain(
            @CheckForNull String connector,
            @CheckForNull String status,
            @CheckForNull String id,
            @CheckForNull Instant at,
            @CheckForNull Long rows,
            List<String> tables) {
        String name = Names.clean(connector, "connector");
        if (name.isEmpty()) {
            throw new BadInputException(Texts.text("event.noConnector"));
        }
        if (rows != null && rows < 0) {
            throw new BadInputException(Texts.text("event.negativeRows", rows));
        }
        List<String> names = tableNames(tables);
        String delivery = id == null && at == null
                ? null
                : String.join("\n", Objects.toString(id == null ? at : id), String.join("\n", new TreeSet<>(names)));
        Kind kind = status == null ? Kind.SUCCESS : Worded.parse(Kind.class, status, "\"status\"");
        return new SyncEvent(kind, new Connector(Connector.Sender.PLAIN, null, name), delivery, at, rows, names, null);
    }

    /** Without blank ones and the space around them. */
    public static List<String> tableNames(List<String> written) {
        if (written.size() > MOST_TABLES) {
            throw new BadInputException(Texts.text("event.tooManyTables"));
        }
        return written.stream()
                .map(table -> Names.clean(table, "tables"))
                .filter(table -> !table.isEmpty())
                .toList();
    }

    public SyncEvent withNote(String text) {
        return new SyncEvent(kind, connector, delivery, at, rows, tables, text);
    }

    /** As much as the list of events shows. */
    public SyncEvent abridged() {
        return new SyncEvent(
                kind,
                connector,
                null,
                at,
                rows,
                tables.stream().limit(MOST_TABLES_KEPT).toList(),
                note);
    }

    /** The connector, if the event tells of the end of a sync. */
    public Optional<Connector> synced() {
        return Optional.ofNullable(connector).filter(any -> kind == Kind.SUCCESS || kind == Kind.FAILURE);
    }

    /** When the sync ended, which was no later than the event came. */
    public Instant endedBy(Instant received) {
        return at == null || at.isAfter(received) ? received : at;
    }
}
