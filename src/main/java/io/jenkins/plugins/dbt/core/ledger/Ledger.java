package io.jenkins.plugins.dbt.core.ledger;

import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.ledger.LedgerException.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;
import org.sqlite.SQLiteJDBCLoader;

/** Everything that the plugin remembers. Any thread may call; a transaction keeps all others waiting. */
public final class Ledger implements AutoCloseable {
    static final String FILE = "ledger.db";

    private final Path folder;
    private final Database database;
    private final LatestTable latest;
    private final LateInspection inspection;
    private final Object upkeep = new Object();

    private Ledger(Path folder, Database database) {
        this.folder = folder;
        this.database = database;
        latest = new LatestTable(database);
        inspection = new LateInspection(folder.resolve(FILE), database);
    }

    /** Opens the ledger in a folder, after making or migrating it. One that cannot be used is left as it is. */
    public static Ledger open(Path folder) {
        loadSqlite();
        Path file = folder.resolve(FILE);
        try {
            Files.createDirectories(folder);
            boolean absent = !Files.exists(file) || Files.size(file) == 0;
            if (absent && new Snapshots(folder).newest().isPresent()) {
                throw new LedgerException(Fault.DAMAGED, Texts.text("ledger.missing", file));
            }
            boolean checked = absent || Inspection.checkAtStart(file);
            Ledger ledger = new Ledger(folder, connect(file, new Numbers(folder.resolve("numbers"))));
            if (!checked) {
                ledger.inspection.schedule();
            }
            return ledger;
        } catch (IOException e) {
            throw new LedgerException(Texts.text("ledger.folderUnusable", e.getMessage()), e);
        }
    }

    /** The driver would say only "Error opening connection", and throw an {@link Error} from the second attempt on. */
    private static void loadSqlite() {
        try {
            SQLiteJDBCLoader.initialize();
        } catch (Exception e) {
            throw new LedgerException(Texts.text("ledger.noNativeLibrary", e.getMessage()), e);
        }
    }

    private static Database connect(Path file, Numbers numbers) {
        Database database = new Database(file, numbers::reserve);
        try {
            Migrations.apply(database);
            RecoveryTable recovery = new RecoveryTable(database);
            boolean unused = database.number("SELECT count(*) FROM sqlite_sequence") == 0;
            if (unused && numbers.anyGivenOut()) {
                recovery.demand(Instant.EPOCH);
            }
            if (recovery.since().isPresent()) {
                numbers.skipGivenOut(database);
            }
            return database;
        } catch (LedgerException e) {
            database.close();
            throw e;
        }
    }

    /** Takes as long as the ledger is large, and holds up nobody but other {@link #upkeep}. */
    public void takeSnapshot(Instant now) throws IOException {
        synchronized (upkeep) {
            inspection.finish();
            new Snapshots(folder).take(database, now);
        }
    }

    /**
     * Runs work that changes much and can wait, but never beside a snapshot or an inspection. All of it would stay in
     * the log until then, and the next change would wait for it to be moved into the file. Call it outside a transaction.
     */
    public <T> T upkeep(Supplier<T> work) {
        synchronized (upkeep) {
            inspection.finish();
            return work.get();
        }
    }

    /** Why changes cannot be stored at present. Damage lasts until the ledger is closed. */
    public Optional<LedgerException> trouble() {
        return database.trouble();
    }

    /** Runs the work as one transaction, or as a part of the one that this thread is in. */
    public <T> T transaction(Supplier<T> work) {
        return database.transaction(work);
    }

    /** A {@link #transaction} without a result. */
    public void change(Runnable work) {
        database.transaction(() -> {
            work.run();
            return work;
        });
    }

    /** Runs the action once the current transaction is stored, and never if it fails. */
    public void afterCommit(Runnable action) {
        database.afterCommit(action);
    }

    /** Grows with every change since the ledger was opened. */
    public long revision() {
        return database.revision();
    }

    public JobTable jobs() {
        return new JobTable(database);
    }

    public ProjectTable projects() {
        return new ProjectTable(database);
    }

    public TransformationTable transformations() {
        return new TransformationTable(database);
    }

    public PlanTable plans() {
        return new PlanTable(database);
    }

    public SlotTable slots() {
        return new SlotTable(database);
    }

    public RunTable runs() {
        return new RunTable(database);
    }

    public RunFinder find() {
        return new RunFinder(database);
    }

    public RunDigests digests() {
        return new RunDigests(database);
    }

    public RunSearch search() {
        return new RunSearch(database);
    }

    public DeedTable deeds() {
        return new DeedTable(database);
    }

    public BackfillTable backfills() {
        return new BackfillTable(database);
    }

    public InvocationTable invocations() {
        return new InvocationTable(database, latest);
    }

    public LatestTable latest() {
        return latest;
    }

    public LineageFinder lineage() {
        return new LineageFinder(database);
    }

    public GraphTable graphs() {
        return new GraphTable(database);
    }

    public EventTable events() {
        return new EventTable(database);
    }

    public TriggerTable triggers() {
        return new TriggerTable(database);
    }

    public DeploymentTable deployments() {
        return new DeploymentTable(database);
    }

    public AlertTable alerts() {
        return new AlertTable(database);
    }

    public OutboxTable outbox() {
        return new OutboxTable(database);
    }

    public SessionTable sessions() {
        return new SessionTable(database);
    }

    public RecoveryTable recovery() {
        return new RecoveryTable(database);
    }

    public Pauses pauses() {
        return new Pauses(folder.resolve("pauses"), database);
    }

    public ArtifactStore artifacts() {
        return new ArtifactStore(folder.resolve("artifacts"));
    }

    @Override
    public void close() {
        inspection.finish();
        database.close();
    }
}
