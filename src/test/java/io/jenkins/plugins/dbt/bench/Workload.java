package io.jenkins.plugins.dbt.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.dbt.testing.GitRepo;
import io.jenkins.plugins.dbt.testing.RealDbt;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A case and the repository of its project, whose folder also has the manifest and parse cache of a deployment. */
record Workload(PeersCase kind, GitRepo repository) {
    /** Writes and parses each project once. */
    static List<Workload> prepare(Collection<PeersCase> cases, Path folder) throws IOException, InterruptedException {
        Map<GeneratedProject, GitRepo> repositories = new HashMap<>();
        Map<Path, Process> parses = new HashMap<>();
        for (GeneratedProject project :
                cases.stream().map(PeersCase::project).distinct().toList()) {
            Path home = project.writeTo(folder.resolve("shop" + repositories.size()));
            repositories.put(project, GitRepo.of(home, Map.of()));
            ProcessBuilder parse = new ProcessBuilder(RealDbt.executable(), "parse", "--quiet");
            parse.environment().putAll(RealDbt.env());
            parses.put(
                    home,
                    Daemons.logged(parse.directory(home.toFile()), "parse").start());
        }
        for (Map.Entry<Path, Process> parse : parses.entrySet()) {
            assertThat(parse.getValue().waitFor())
                    .as("dbt parse in %s", parse.getKey())
                    .isZero();
        }
        return cases.stream()
                .map(kind -> new Workload(kind, repositories.get(kind.project())))
                .toList();
    }

    Path folder() {
        return repository.folder();
    }

    boolean readsSlot() {
        return kind.project().readsSlot();
    }

    /** Call it in the last seconds before a slot, when it is too late to prepare for what it changes. */
    void beforeSlot() throws IOException {
        if (kind == PeersCase.COMMIT) {
            repository.commit("Change a model", kind.project().changeOfFirstModel("after " + repository.head()));
        } else if (kind == PeersCase.MACRO) {
            repository.commit("Change a macro", kind.project().changeOfMacro("after " + repository.head()));
        }
    }
}
