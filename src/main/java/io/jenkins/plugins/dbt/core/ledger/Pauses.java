package io.jenkins.plugins.dbt.core.ledger;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;

import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.artifact.Fingerprint;
import io.jenkins.plugins.dbt.core.run.JobEntry;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.logging.Level;
import java.util.logging.Logger;

/**
 * Each job's last pause or resume, in a file outside the ledger, so that a restore neither starts a job that somebody
 * has paused nor halts one that was resumed. A file names who paused the job, or is empty. Used in a transaction.
 *
 * <p>The file and the ledger cannot change as one. A pause is written before the ledger stores it and a resume after,
 * so that whichever fails, a restore errs towards a paused job.
 */
public final class Pauses {
    private static final Logger LOGGER = Logger.getLogger(Pauses.class.getName());

    private final Path folder;
    private final Database database;
    private final JobTable jobs;

    Pauses(Path folder, Database database) {
        this.folder = folder;
        this.database = database;
        jobs = new JobTable(database);
    }

    /** Call it with a job that has just been paused or resumed. */
    public void keep(JobEntry job) {
        if (job.pausedBy() == null) {
            database.afterCommit(() -> keepStored(job));
        } else {
            write(job);
        }
    }

    /** Reads the job anew and writes under the ledger's lock, as somebody may have paused it again. */
    private void keepStored(JobEntry resumed) {
        try {
            database.transaction(() -> {
                write(jobs.get(resumed.id()));
                return resumed;
            });
        } catch (LedgerException e) {
            LOGGER.log(Level.WARNING, e, () -> resumed.name() + " is resumed, but a restore would pause it again");
        }
    }

    private void write(JobEntry job) {
        try {
            Path draft = Files.createDirectories(folder).resolve("draft");
            Files.writeString(draft, Objects.toString(job.pausedBy(), ""), CREATE, TRUNCATE_EXISTING, SYNC);
            Files.move(draft, file(job), ATOMIC_MOVE);
        } catch (IOException e) {
            throw new LedgerException(Texts.text("ledger.file.unwritable", folder, e.getMessage()), e);
        }
    }

    /** Pauses or resumes a job of a restored ledger as it last was. */
    public void restore(JobEntry job) {
        Path file = file(job);
        try {
            if (Files.exists(file)) {
                // Leniently, as the disk that damaged the ledger may have damaged this too.
                String person = new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
                jobs.resume(job.id());
                if (!person.isEmpty()) {
                    jobs.pause(job.id(), person);
                }
            }
        } catch (IOException e) {
            throw new LedgerException(Texts.text("ledger.file.unreadable", file, e.getMessage()), e);
        }
    }

    private Path file(JobEntry job) {
        return folder.resolve(new Fingerprint().add(job.key()).hex());
    }
}
