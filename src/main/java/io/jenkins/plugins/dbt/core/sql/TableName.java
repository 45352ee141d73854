package io.jenkins.plugins.dbt.core.sql;

import java.util.List;

/**
 * A table, perhaps with its schema and database. The target supplies those that are missing.
 *
 * @param parts one to three, of which the table's own name is the last
 */
public record TableName(List<Name> parts) {
    public TableName {
        parts = List.copyOf(parts);
    }

    /** Reads {@code table}, {@code schema.table} or {@code database.schema.table}. A part may be in quotes. */
    public static TableName parse(String text) {
        return new TableName(Name.parts(text, Name.Kind.TABLE));
    }
}
