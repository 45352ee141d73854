package io.jenkins.plugins.dbt.core.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.dbt.core.host.Workspace;
import io.jenkins.plugins.dbt.testing.RealDbt;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VariablesReadTest {
    @TempDir
    Path root;

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            true  ; models/b.sql                ; {{ env_var('REGION', 'eu') }}
            false ; models/b.sql                ; {{ env_var('JOB_NAME') }}
            false ; models/b.sql                ; {{ env_var('JOB_' ~ 'NAME') }}
            false ; macros/b.sql                ; {% macro create_table_as() %}{{ env_var(name) }}{% endmacro %}
            true  ; dbt_packages/p/macros/b.sql ; {% macro unused() %}{{ env_var(name) }}{% endmacro %}
            false ; dbt_packages/p/macros/b.sql ; {% macro used() %}{{ env_var(name) }}{% endmacro %}
            false ; dbt_project.yml             ; model-paths: ["../shared"]
            false ; dbt_project.yml             ; packages-install-path: "{{ env_var('REGION') }}"
            false ; dbt_project.yml             ; macro-paths: [macros, ./.hidden]
            true  ; dbt_project.yml             ; macro-paths: [./macros] # See https://example.com and /docs ...
            false ; dbt_packages/p/macros/b.sql ; {% materialization used %}{{ env_var(name) }}{% endmaterialization %}
            false ; ../secret/profiles.yml      ; schema: "{{ env_var('DBT_SLOT_START') }}"
            """)
    void twoJobsAreAlikeOnlyIfNoVariableThatDiffersCanBeRead(boolean alike, String file, String text)
            throws IOException {
        RealDbt.project(root.resolve("project"), Map.of("models/a.sql", "{{ used() }}", file, text));

        assertThat(digest("hourly").equals(digest("daily"))).isEqualTo(alike);
    }

    private String digest(String job) {
        Map<String, String> env = Map.of("JOB_NAME", job, "REGION", "us", "HOME", root.toString());
        return new VariablesRead(new Workspace(root + "/project", root + "/secret", "", "dbt", env, List.of())).run();
    }
}
