package io.jenkins.plugins.dbt.core.invocation;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.artifact.Artifact;
import io.jenkins.plugins.dbt.core.command.Subcommand;
import io.jenkins.plugins.dbt.core.harvest.Harvest;
import io.jenkins.plugins.dbt.core.harvest.Harvester;
import io.jenkins.plugins.dbt.core.host.HostTask;
import io.jenkins.plugins.dbt.core.process.ControlFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Harvests the artifacts that a dbt process wrote, and none that were there before it. The manifest is read, and
 * {@link Delivery} has it copied.
 *
 * @param invocationId from dbt's log, or null if that named none
 */
record Collect(
        Site site, Subcommand subcommand, @CheckForNull String invocationId, List<String> secrets)
        implements HostTask<Harvest> {

    @Override
    public Harvest run() throws IOException {
        Harvester harvester = new Harvester(
                Path.of(site.target()),
                secrets,
                metadata -> invocationId == null || invocationId.equals(metadata.invocationId()));
        List<Artifact> expected = new ArrayList<>(subcommand.results());
        if (subcommand.needsPackages()) {
            expected.add(Artifact.MANIFEST);
        }
        for (Artifact artifact : expected) {
            try {
                if (mayBeOwn(Path.of(site.target(), artifact.fileName()))) {
                    harvester.read(artifact);
                }
            } catch (BadInputException e) {
                // A kill can cut a file off. The results from dbt's log still stand.
                harvester.note(e.getMessage());
            }
        }
        return harvester.finish(Path.of(site.control().path()), artifact -> artifact != Artifact.MANIFEST);
    }

    /** Without an id to go by, a file must be younger than the process. */
    private boolean mayBeOwn(Path file) throws IOException {
        Path start = site.control().file(ControlFolder.PID);
        return Files.exists(file)
                && Files.exists(start)
                && (invocationId != null
                        || Files.getLastModifiedTime(file).compareTo(Files.getLastModifiedTime(start)) >= 0);
    }
}
