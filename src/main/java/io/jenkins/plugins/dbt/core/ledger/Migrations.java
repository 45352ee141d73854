package io.jenkins.plugins.dbt.core.ledger;

import io.jenkins.plugins.dbt.core.Texts;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.stream.LongStream;

/** Brings a ledger to the current format. Format N is made by the resource {@code N.sql}, which never changes. */
final class Migrations {
    static final int CURRENT_FORMAT = 3;

    private Migrations() {}

    /** Refuses a format that this version cannot read. */
    static long formatOf(Database database) {
        long format = database.number("PRAGMA user_version");
        if (format > CURRENT_FORMAT) {
            throw new LedgerException(LedgerException.Fault.NEWER, Texts.text("ledger.newer", format, CURRENT_FORMAT));
        }
        return format;
    }

    static void apply(Database database) {
        long format = formatOf(database);
        database.script("""
                PRAGMA journal_mode = WAL;
                PRAGMA synchronous = FULL;
                PRAGMA cache_size = -65536;
                -- The log would otherwise stay as large as it has ever been.
                PRAGMA journal_size_limit = 16777216;
                -- SQLite's own choice is /var/tmp, which may be read-only or small, and which nobody watches.
                PRAGMA temp_store = MEMORY;
                """);
        LongStream.rangeClosed(format + 1, CURRENT_FORMAT)
                .forEach(next -> database.transaction(() -> {
                    database.script(script(next) + "PRAGMA user_version = " + next);
                    return next;
                }));
    }

    private static String script(long format) {
        try (InputStream in = Migrations.class.getResourceAsStream(format + ".sql")) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new LedgerException(Texts.text("ledger.migrationUnreadable", format, e.getMessage()), e);
        }
    }
}
