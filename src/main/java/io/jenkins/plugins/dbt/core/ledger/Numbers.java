package io.jenkins.plugins.dbt.core.ledger;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;

import io.jenkins.plugins.dbt.core.Texts;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A number above every id that the ledger has given out, in a file of its own. A ledger that is restored counts on from
 * there, so an old link or alert never leads to another run. Used under the ledger's lock.
 */
final class Numbers {
    private static final long BLOCK = 1_000;

    private final Path file;
    private long reserved;

    Numbers(Path file) throws IOException {
        this.file = file;
        // A file that makes no sense counts as none, and the next id rewrites it.
        String text = Files.exists(file)
                ? Files.readString(file, StandardCharsets.ISO_8859_1).strip()
                : "";
        reserved = text.matches("\\d{1,18}") ? Long.parseLong(text) : 0;
    }

    boolean anyGivenOut() {
        return reserved > 0;
    }

    /** Call it before the id is stored. */
    void reserve(long id) {
        if (id < reserved) {
            return;
        }
        long next = (id / BLOCK + 1) * BLOCK;
        Path draft = Path.of(file + ".tmp");
        try {
            Files.writeString(draft, next + "\n", CREATE, TRUNCATE_EXISTING, SYNC);
            Files.move(draft, file, ATOMIC_MOVE);
        } catch (IOException e) {
            throw new LedgerException(Texts.text("ledger.file.unwritable", file, e.getMessage()), e);
        }
        reserved = next;
    }

    /** Makes runs and backfills, whose numbers people see, go on above all that were given out. */
    void skipGivenOut(Database database) {
        database.update("""
                INSERT INTO sqlite_sequence (name, seq)
                SELECT column1, 0 FROM (VALUES ('runs'), ('backfills'))
                WHERE column1 NOT IN (SELECT name FROM sqlite_sequence)
                """);
        database.update("UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name IN ('runs', 'backfills')", reserved);
    }
}
