package io.jenkins.plugins.dbt.core.invocation;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.artifact.Artifact;
import io.jenkins.plugins.dbt.core.command.Argument;
import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.core.command.Flags;
import io.jenkins.plugins.dbt.core.command.Subcommand;
import io.jenkins.plugins.dbt.core.host.Folders;
import io.jenkins.plugins.dbt.core.host.HostTask;
import io.jenkins.plugins.dbt.core.process.Console;
import io.jenkins.plugins.dbt.core.process.ControlFolder;
import io.jenkins.plugins.dbt.core.source.ProjectFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Readies a lane for an invocation: no dbt of an earlier one is left, and none of its results. */
record Prepare(
        DbtCommand command,
        String directory,
        @CheckForNull String profilesDir,
        String scratchDir,
        int lane,
        Map<String, String> env)
        implements HostTask<Site> {

    static final String LANE_PREFIX = "lane-";

    @Override
    public Site run() throws IOException, InterruptedException {
        Path laneFolder = Path.of(scratchDir, LANE_PREFIX + lane);
        for (ControlFolder orphan : ControlFolder.in(laneFolder)) {
            orphan.close();
        }
        Path project = project();
        ProjectFiles files = new ProjectFiles(project, env);
        String targetPath = targetPath(project, files, laneFolder);
        Path target = project.resolve(targetPath);
        ControlFolder control = ControlFolder.create(laneFolder);
        String controlPath = Folders.relative(project, Path.of(control.path()));

        List<Argument> flags = new ArrayList<>(logFlags(control));
        flags.add(Argument.of(Flags.TARGET_PATH, targetPath));
        if (profilesDir != null && !command.has(Flags.PROFILES_DIR)) {
            flags.add(Argument.of(Flags.PROFILES_DIR, profilesPath(profilesDir)));
        }
        Optional<Path> state = setting(Flags.STATE).map(project::resolve);
        if (state.isPresent() && state.get().normalize().equals(target.normalize())) {
            keepBaseline(target, control.file("baseline"));
            flags.add(Argument.of(Flags.STATE, controlPath + "/baseline"));
        }
        // dbt retry reads the old results. Other commands' files stay, as source_status needs the last sources.json.
        if (command.subcommand() != Subcommand.RETRY) {
            for (Artifact stale : command.subcommand().results()) {
                Files.deleteIfExists(target.resolve(stale.fileName()));
            }
        }
        String packagesDir = files.folder("packages-install-path", "dbt_packages");
        Packages packages = new Packages(project.toString(), packagesDir, scratchDir, control);
        return new Site(control, packages, target.toString(), controlPath, flags, Console.isUsual(command, files, env));
    }

    private Path project() throws IOException {
        Path project = Path.of(directory).resolve(setting(Flags.PROJECT_DIR).orElse(""));
        boolean found = command.subcommand() == Subcommand.VERSION
                ? Files.isDirectory(project)
                : Files.isRegularFile(project.resolve("dbt_project.yml"));
        if (!found) {
            throw new BadInputException(Texts.text("invocation.noProject", project.normalize()));
        }
        return project.toRealPath();
    }

    private String targetPath(Path project, ProjectFiles files, Path laneFolder) throws IOException {
        if (lane > 0 && !command.has(Flags.TARGET_PATH)) {
            return Folders.relative(project, Files.createDirectories(laneFolder.resolve("target")));
        }
        return setting(Flags.TARGET_PATH).orElse(files.folder("target-path", "target"));
    }

    /** A folder that travels with the workspace is named relative to it, and one such as /etc/dbt is not. */
    private String profilesPath(String folder) throws IOException {
        Path profiles = Path.of(directory).resolve(folder);
        if (!Files.isDirectory(profiles)) {
            return folder;
        }
        String way = Folders.relative(Path.of(directory), profiles);
        String wayToScratch = Folders.relative(Path.of(directory), Path.of(scratchDir));
        return way.lastIndexOf("../") <= wayToScratch.lastIndexOf("../") ? "./" + way : folder;
    }

    private List<Argument> logFlags(ControlFolder control) throws IOException {
        return List.of(
                Argument.of("--log-path", Folders.relative(Path.of(directory), Path.of(control.path()))),
                Argument.of("--log-format-file", "json"),
                Argument.of("--log-level-file", "debug"),
                Argument.of("--log-file-max-bytes", "0"));
    }

    /** dbt would overwrite a baseline in its target folder before comparing with it, and find nothing modified. */
    private static void keepBaseline(Path target, Path baseline) throws IOException {
        Files.createDirectory(baseline);
        for (Artifact artifact : Artifact.values()) {
            if (Files.exists(target.resolve(artifact.fileName()))) {
                Files.copy(target.resolve(artifact.fileName()), baseline.resolve(artifact.fileName()));
            }
        }
    }

    private Optional<String> setting(String flag) {
        return command.setting(flag, env);
    }
}
