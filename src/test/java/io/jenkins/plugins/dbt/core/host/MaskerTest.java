package io.jenkins.plugins.dbt.core.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jenkins.plugins.dbt.core.BadInputException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MaskerTest {

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a \"ß\"/b'c",
                "a \\\"ß\\\"/b'c",
                "a \\\"\\u00df\\\"/b'c",
                "a \"ß\"/b''c",
                "a \"ß\"/b\\'c",
                "a+%22%C3%9F%22%2Fb%27c",
                "a%20%22%C3%9F%22%2Fb%27c",
                "a%20%22%C3%9F%22/b%27c"
            })
    void masksASecretHoweverItIsEncoded(String form) {
        assertThat(new Masker(List.of("a \"ß\"/b'c\n")).mask("<" + form + ">")).isEqualTo("<****>");
    }

    @Test
    void masksEachLineOfAKeyButNotItsPunctuation() {
        Masker masker = new Masker(List.of("{\r\nMIIEvQIBADAN\r\nBgkqhkiG9w0B\r\n}"));

        assertThat(masker.mask("{ error:\n  MIIEvQIBADAN\n  BgkqhkiG9w0B }")).isEqualTo("{ error:\n  ****\n  **** }");
    }

    @Test
    void leavesNoEndOfOverlappingSecretsAndIgnoresEmptyOnes() {
        assertThat(new Masker(List.of("abcd", "cdef", "abc", "", " ")).mask("1 abcdef 2"))
                .isEqualTo("1 **** 2");
    }

    @Test
    void findsTheLiteralSecretsOfAProfile() {
        String profiles = """
                \uFEFFshop:
                  outputs:
                    pg: &pg {type: postgres, user: dbt, pass: 00123, keepalives_idle: 240}
                    again: *pg
                    computed: {password: "{{ env_var('PASSWORD') }}", private_key_path: /keys/dbt.p8}
                    bq:
                      keyfile_json: {private_key: "BEGIN\\nEND", token_uri: somewhere}
                    duck:
                      path: md:shop?motherduck_token=in-query
                      attach: [{path: "postgresql://dbt:in-address@localhost/shop"}]
                      settings: {s3_secret_access_key: from-settings}
                """.replace("\n", "\r\n");

        assertThat(ProfileSecrets.of(profiles))
                .containsExactly("00123", "BEGIN\nEND", "in-query", "in-address", "from-settings");
    }

    @Test
    void doesNotQuoteAProfileThatIsNotYaml() {
        assertThatThrownBy(() -> ProfileSecrets.of("a:\n  password: hunter2: x"))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("line 2")
                .hasMessageNotContaining("hunter2");
    }
}
