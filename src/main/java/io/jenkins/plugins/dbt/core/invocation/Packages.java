package io.jenkins.plugins.dbt.core.invocation;

import io.jenkins.plugins.dbt.core.host.Folders;
import io.jenkins.plugins.dbt.core.process.ControlFolder;
import io.jenkins.plugins.dbt.core.source.ProjectFiles;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;

/**
 * A project's installed packages, on the host. {@code dbt deps} starts by deleting them, so the old ones are set aside
 * until it has succeeded, and it never runs while another lane reads or installs them.
 *
 * @param folder relative to the project
 * @param control the invocation that is asking, whose marks end with it
 */
record Packages(String project, String folder, String scratchDir, ControlFolder control) implements Serializable {
    /** Lies among the packages, and lists the fingerprints of the files that they were installed from. */
    private static final String STAMP = ".installed-from";

    private static final String READING = "reads-packages";
    private static final String INSTALLING = "installs-packages";

    /** All lanes of a workspace are served by one JVM. */
    private static final Object LOCK = new Object();

    enum Turn {
        /** The packages are current, and stay as they are until this invocation ends. */
        READY,
        /** This invocation is to run {@code dbt deps}, and then to call {@link #settle}. */
        INSTALL,
        /** Another lane is in the way. */
        WAIT
    }

    Turn claim(boolean reinstall, Map<String, String> env, Duration lease) throws IOException {
        synchronized (LOCK) {
            control.renewLease();
            if (anotherLaneHas(INSTALLING, lease)) {
                return Turn.WAIT;
            }
            // They are still aside if an installation was cut short.
            restore();
            ProjectFiles files = new ProjectFiles(Path.of(project), env);
            String stamp = Folders.text(installed().resolve(STAMP));
            String fingerprint = files.packagesFingerprint();
            boolean current = stamp == null ? !files.declaresPackages() : stamp.contains(fingerprint);
            if (current && !reinstall) {
                control.mark(READING);
                return Turn.READY;
            } else if (anotherLaneHas(READING, lease)) {
                return Turn.WAIT;
            } else if (!reinstall && !files.declaresPackages()) {
                Folders.delete(installed());
                return claim(false, env, lease);
            }
            Files.writeString(control.file(INSTALLING), fingerprint);
            if (Files.exists(installed())) {
                Files.move(installed(), aside());
            }
            return Turn.INSTALL;
        }
    }

    /** Keeps what {@code dbt deps} installed, or else brings the old packages back. */
    void settle(boolean installed, Map<String, String> env) throws IOException {
        synchronized (LOCK) {
            if (installed && Files.isDirectory(installed())) {
                // dbt may have written the lock file, and the next checkout may or may not undo that.
                String before = Files.readString(control.file(INSTALLING));
                String after = new ProjectFiles(Path.of(project), env).packagesFingerprint();
                Files.writeString(installed().resolve(STAMP), before + "\n" + after + "\n");
                Folders.delete(aside());
            }
            restore();
            Files.move(control.file(INSTALLING), control.file(READING));
        }
    }

    private void restore() throws IOException {
        if (Files.exists(aside())) {
            // With a stamp the new packages are whole, and it was the removal of the old ones that was cut short.
            if (Files.exists(installed().resolve(STAMP))) {
                Folders.delete(aside());
            } else {
                Folders.delete(installed());
                Files.move(aside(), installed());
            }
        }
    }

    private boolean anotherLaneHas(String mark, Duration lease) throws IOException {
        for (Path lane : Folders.list(Path.of(scratchDir), Prepare.LANE_PREFIX)) {
            for (ControlFolder other : ControlFolder.in(lane)) {
                if (!other.equals(control) && other.has(mark) && other.isLeased(lease)) {
                    return true;
                }
            }
        }
        return false;
    }

    private Path installed() {
        return Path.of(project).resolve(folder).normalize();
    }

    private Path aside() {
        return Path.of(installed() + ".previous");
    }
}
