package io.jenkins.plugins.dbt.core.ledger;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import edu.umd.cs.findbugs.annotations.SuppressFBWarnings;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.ledger.LedgerException.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteOpenMode;

/** The one connection to the SQLite file. Any thread may call; they take turns. */
final class Database implements AutoCloseable {

    /** Turns the current row into a value. */
    @FunctionalInterface
    interface Mapper<T> {
        T map(Row row) throws SQLException;
    }

    private final Path file;
    private final Connection connection;
    private final boolean writes;
    private final ReentrantLock lock = new ReentrantLock(true);

    /** By their SQL. Values are always bound, so there are no more of them than forms of statement. */
    private final Map<String, PreparedStatement> statements = new HashMap<>();

    private final List<Runnable> afterCommit = new ArrayList<>();
    private final AtomicLong revision = new AtomicLong();

    private final LongConsumer onNewId;

    /** The last failure of the disk, until a change is stored again, or damage, after which nothing is tried. */
    @CheckForNull
    private volatile LedgerException trouble;

    /** @param onNewId hears of each id that an insert gives out, before that is stored */
    Database(Path file, LongConsumer onNewId) {
        this(file, exclusive(), "", onNewId);
    }

    static Database readOnly(Path file) {
        return readOnly(file, "");
    }

    /** Reads the file alone, without its log, its locks or shared memory. */
    static Database immutable(Path file) {
        return readOnly(file, "?immutable=1");
    }

    private static Database readOnly(Path file, String options) {
        SQLiteConfig config = new SQLiteConfig();
        config.setReadOnly(true);
        return new Database(file, config, options, id -> {});
    }

    /**
     * Set before the first access, exclusive locking lets the log work without shared memory, which network file systems
     * lack. It also keeps a second Jenkins away from the file.
     */
    private static SQLiteConfig exclusive() {
        SQLiteConfig config = new SQLiteConfig();
        config.setLockingMode(SQLiteConfig.LockingMode.EXCLUSIVE);
        return config;
    }

    private Database(Path file, SQLiteConfig config, String options, LongConsumer onNewId) {
        this.file = file;
        this.onNewId = onNewId;
        writes = (config.getOpenModeFlags() & SQLiteOpenMode.READWRITE.flag) != 0;
        config.enforceForeignKeys(true);
        config.setGetGeneratedKeys(false);
        try {
            connection = config.createConnection("jdbc:sqlite:" + file.toUri() + options);
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    /** Runs the work as one transaction, or as a part of the one that this thread is in. */
    <T> T transaction(Supplier<T> work) {
        if (lock.isHeldByCurrentThread()) {
            return work.get();
        }
        List<Runnable> followUps;
        T result;
        lock.lock();
        try {
            afterCommit.clear();
            result = commitOrRollBack(work);
            followUps = List.copyOf(afterCommit);
        } finally {
            lock.unlock();
        }
        followUps.forEach(Runnable::run);
        return result;
    }

    private <T> T commitOrRollBack(Supplier<T> work) {
        script("BEGIN");
        try {
            long before = revision.get();
            T result = work.get();
            script("COMMIT");
            if (revision.get() != before) {
                trouble = null;
            }
            return result;
        } catch (RuntimeException | Error e) {
            try {
                script("ROLLBACK");
            } catch (LedgerException alreadyRolledBack) {
                e.addSuppressed(alreadyRolledBack);
            }
            throw e;
        }
    }

    /** Runs the action once the current transaction is stored and the connection is free, or never if it fails. */
    void afterCommit(Runnable action) {
        transaction(() -> afterCommit.add(action));
    }

    /** Grows with every change. */
    long revision() {
        return revision.get();
    }

    int update(String sql, Object... values) {
        return locked(() -> {
            int changed = prepare(sql, values).executeUpdate();
            revision.addAndGet(changed);
            return changed;
        });
    }

    /** Runs an insert, and gives the id of the new row. */
    long insert(String sql, Object... values) {
        return transaction(() -> {
            update(sql, values);
            long id = number("SELECT last_insert_rowid()");
            onNewId.accept(id);
            return id;
        });
    }

    <T> List<T> list(String sql, Mapper<T> mapper, Object... values) {
        return locked(() -> {
            try (ResultSet results = prepare(sql, values).executeQuery()) {
                Row row = new Row(results);
                List<T> found = new ArrayList<>();
                while (results.next()) {
                    found.add(mapper.map(row));
                }
                return found;
            }
        });
    }

    <T> Optional<T> first(String sql, Mapper<T> mapper, Object... values) {
        return list(sql, mapper, values).stream().filter(Objects::nonNull).findFirst();
    }

    /** The first column of the first row, or 0. */
    long number(String sql, Object... values) {
        return first(sql, Row::firstNumber, values).orElse(0L);
    }

    /** Runs statements that take no values. */
    void script(String sql) {
        locked(() -> {
            try (Statement statement = connection.createStatement()) {
                return statement.executeUpdate(sql);
            }
        });
    }

    /** Writes a compact copy without holding up other threads. */
    void copyTo(Path copy) {
        // In this order, so that a checkpoint that finds no room does not leave them turned off.
        locked(() -> {
            script("PRAGMA wal_checkpoint(TRUNCATE)");
            holdFileStill();
            return true;
        });
        readStillFile(still -> still.update("VACUUM INTO ?", copy.toString()));
    }

    /** Changes stay in the log until {@link #readStillFile} has ended, or the connection is closed. */
    void holdFileStill() {
        script("PRAGMA wal_autocheckpoint = 0");
    }

    /** SQLite reads the file, because closing it in any other way would drop this process's lock on it. */
    void readStillFile(Consumer<Database> reader) {
        try (Database still = immutable(file)) {
            reader.accept(still);
        } catch (LedgerException e) {
            // Nothing else reads the old pages. A copy that finds no room says nothing of the ledger's own state.
            throw e.fault() == Fault.DAMAGED ? noted(e) : e;
        } finally {
            // This fails if the connection was closed meanwhile, which wrote to the file and so spoilt the copy.
            script("PRAGMA wal_autocheckpoint = 1000");
        }
    }

    Optional<LedgerException> trouble() {
        return Optional.ofNullable(trouble);
    }

    @SuppressFBWarnings(
            value = "OBL_UNSATISFIED_OBLIGATION_EXCEPTION_EDGE",
            justification = "They close with the connection")
    private PreparedStatement prepare(String sql, Object... values) throws SQLException {
        PreparedStatement statement = statements.get(sql);
        if (statement == null) {
            statement = connection.prepareStatement(sql);
            statements.put(sql, statement);
        }
        for (int i = 0; i < values.length; i++) {
            statement.setObject(i + 1, Columns.stored(values[i]));
        }
        return statement;
    }

    @FunctionalInterface
    private interface Access<T> {
        T run() throws SQLException;
    }

    private <T> T locked(Access<T> access) {
        lock.lock();
        try {
            Optional<LedgerException> known = damage();
            if (known.isPresent()) {
                throw known.get().again();
            }
            return access.run();
        } catch (SQLException e) {
            // The driver finalizes a statement that failed, so none of them can be trusted to work again.
            closeStatements(e);
            throw noted(failure(e));
        } finally {
            lock.unlock();
        }
    }

    private void closeStatements(SQLException cause) {
        for (PreparedStatement statement : statements.values()) {
            try {
                statement.close();
            } catch (SQLException e) {
                cause.addSuppressed(e);
            }
        }
        statements.clear();
    }

    private Optional<LedgerException> damage() {
        return trouble().filter(found -> found.fault() == Fault.DAMAGED);
    }

    private LedgerException noted(LedgerException failure) {
        if (failure.fault() == Fault.DAMAGED || failure.fault() == Fault.DISK) {
            trouble = failure;
        }
        if (failure.fault() == Fault.DAMAGED && writes) {
            try {
                Files.writeString(suspicion(file), "");
            } catch (IOException e) {
                failure.addSuppressed(e);
            }
        }
        return failure;
    }

    /** Marks a file in which damage has shown, so that it gets the slow check of its indexes before its next use. */
    static Path suspicion(Path file) {
        return Path.of(file + "-suspect");
    }

    private LedgerException failure(SQLException cause) {
        return new LedgerException(Texts.text("ledger.unusable", file, cause.getMessage()), cause);
    }

    /** A damaged file stays open until the process ends, since closing would move the log into it. */
    @Override
    public void close() {
        lock.lock();
        try {
            if (!writes || damage().isEmpty()) {
                connection.close();
            }
        } catch (SQLException e) {
            throw failure(e);
        } finally {
            lock.unlock();
        }
    }
}
