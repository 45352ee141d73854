package io.jenkins.plugins.dbt.core.ledger;

import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.ledger.LedgerException.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Reads a ledger through before anything may write to it. That takes a connection that cannot write, since any other
 * moves the write-ahead log into the file when it closes.
 */
final class Inspection {
    /** Reading this much through takes a fraction of a second. */
    static final long ALWAYS_READ_BYTES = 64 << 20;

    private Inspection() {}

    /**
     * A {@link #check} that does not hold up Jenkins' start for a large file that was closed in good order.
     *
     * @return false for such a file, which then needs a {@link LateInspection}
     */
    static boolean checkAtStart(Path file) throws IOException {
        boolean trusted = Files.size(file) > ALWAYS_READ_BYTES
                && Path.of(file + "-wal").toFile().length() == 0
                && !Files.exists(Database.suspicion(file));
        if (trusted && hasCurrentFormat(file)) {
            return false;
        }
        check(file);
        return true;
    }

    private static boolean hasCurrentFormat(Path file) {
        try (Database database = Database.immutable(file)) {
            return Migrations.formatOf(database) == Migrations.CURRENT_FORMAT
                    && database.number("SELECT count(*) FROM sqlite_schema") > 0;
        }
    }

    /** Refuses a file that is damaged, locked, newer than the plugin or unreadable. */
    static void check(Path file) throws IOException {
        Path sharedMemory = Path.of(file + "-shm");
        boolean inOtherUse = Files.exists(sharedMemory);
        try (Database database = Database.readOnly(file)) {
            check(file, database);
        } catch (LedgerException e) {
            if (e.fault() != Fault.DISK) {
                throw e;
            }
            checkWithoutLog(file, e);
        } finally {
            if (!inOtherUse) {
                Files.deleteIfExists(sharedMemory);
            }
        }
        Files.deleteIfExists(Database.suspicion(file));
    }

    /** Reading the log without writing needs shared memory, which a full disk or a network file system may lack. */
    private static void checkWithoutLog(Path file, LedgerException withLog) {
        try (Database database = Database.immutable(file)) {
            check(file, database);
        } catch (LedgerException e) {
            // After a crash, what looks like damage may be made good by the log.
            throw e.fault() == Fault.DAMAGED && Path.of(file + "-wal").toFile().length() > 0 ? withLog : e;
        }
    }

    static void check(Path file, Database database) {
        Migrations.formatOf(database);
        String check = Files.exists(Database.suspicion(file)) ? "integrity_check" : "quick_check";
        String finding = database.first("PRAGMA " + check + "(1)", row -> row.text(check))
                .orElseThrow();
        if (!finding.equals("ok")) {
            throw new LedgerException(Fault.DAMAGED, Texts.text("ledger.damaged", file, finding));
        }
    }
}
