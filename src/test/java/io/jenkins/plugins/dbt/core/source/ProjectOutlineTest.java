package io.jenkins.plugins.dbt.core.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.dbt.testing.RealDbt;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProjectOutlineTest {
    @TempDir
    Path root;

    /** The change is that each X becomes YZ. */
    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            true  ; models/a.sql          ; select X, '{"a": {"b": 1}}' from {{ ref('X') }}, {{- source("X", 'X') }}
            true  ; models/a.sql          ; {{ config(meta={'a': {'b': 1}}, post_hook="{{ this }}") }} X {{ cents('a') }}
            true  ; models/a.sql          ; {# a #} {% if 7 % 2 %} X {% endif %} {% for a in b %} X {%- endfor %}
            true  ; exports/a.csv         ; X
            false ; models/a.sql          ; {{ config(enabled=X) }}
            false ; models/a.sql          ; {{ config(meta={'a': {'b': 1}}, access='X') }}
            false ; models/a.sql          ; {{ config(meta={'a': {'b': {'c': 1}}}, access='X', post_hook="{{ this }}") }}
            false ; models/a.sql          ; {{ config(a="}}", alias='X', b="{{") }}
            false ; models/a.sql          ; {{ config(a="\\"}}", alias='X') }}
            false ; models/a.sql          ; {{ ref(name('X')) }}
            false ; models/a.sql          ; {% set name %}X{% endset %}{{ config(alias=name) }}
            false ; models/a.sql          ; {% snapshot a %}X{% endsnapshot %}
            false ; models/old/twin.sql   ; X
            false ; models/a.py           ; X
            false ; models/a.yml          ; X
            false ; tests/a.sql           ; X
            false ; tests/fixtures/a.csv  ; X
            false ; seeds/a.csv           ; X
            false ; pkg/data/a.csv        ; X
            false ; pkg/models/a.sql      ; X
            false ; .dbtignore            ; X
            """)
    void onlyThePlainSqlOfAModelIsNoPartOfIt(boolean same, String file, String text) throws IOException {
        RealDbt.project(root, Map.of(file, text, "models/twin.py", "", "pkg/dbt_project.yml", "seed-paths: [data]"));
        String before = new ProjectOutline(root).digest();

        RealDbt.write(root, Map.of(file, text.replace("X", "YZ")));

        assertThat(new ProjectOutline(root).digest().equals(before)).isEqualTo(same);
    }

    @Test
    void withVersionsEveryModelIsWholeInIt() throws IOException {
        RealDbt.project(root, Map.of("models/a.sql", "1", "models/b.yml", "models: [{name: b, versions: [{v: 1}]}]"));
        String before = new ProjectOutline(root).digest();

        RealDbt.write(root, Map.of("models/a.sql", "2"));

        assertThat(new ProjectOutline(root).digest()).isNotEqualTo(before);
    }

    @Test
    void aNewModelChangesItWhereverTheProjectKeepsThem() throws IOException {
        RealDbt.project(root, Map.of("dbt_project.yml", "model-paths: [./sql]", "sql/a.sql", "select 1"));
        String before = new ProjectOutline(root).digest();

        RealDbt.write(root, Map.of("sql/a.sql", "\uFEFFselect 2\r\n" + "{{ ref('b') }} -- é\r\n".repeat(20_000)));
        assertThat(new ProjectOutline(root).digest()).isEqualTo(before);

        RealDbt.write(root, Map.of("sql/b.sql", ""));
        assertThat(new ProjectOutline(root).digest()).isNotEqualTo(before);
    }
}
