package auth_test

import (
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/caarlos0/env/v11"
	"github.com/google/uuid"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap"

	"pin.example/libs/contracts"
	"pin.example/libs/devstack/issuer"
	"pin.example/libs/platform/auth"
	"pin.example/libs/platform/problem"
	st "pin.example/libs/platform/servicetest"
)

func verifier(t *testing.T, issuerURL string, settings map[string]string) *auth.Verifier {
	environment := map[string]string{"OIDC_ISSUER": issuerURL}
	maps.Copy(environment, settings)
	s, err := env.ParseAsWithOptions[auth.Settings](env.Options{Environment: environment})
	require.NoError(t, err)
	return auth.NewVerifier(s, zap.NewNop())
}

// token is an investor's, with these claims changed.
func token(t *testing.T, by *issuer.Issuer, changed st.JSON) string {
	claims := by.Claims(st.NewUser(contracts.RoleInvestor))
	maps.Copy(claims, changed)
	signed, err := by.Sign(claims)
	require.NoError(t, err)
	return signed
}

func requireRefused(t *testing.T, v *auth.Verifier, token string, status int, why string) {
	t.Helper()
	_, err := v.Verify(t.Context(), token)
	var p *problem.Problem
	require.ErrorAs(t, err, &p)
	require.Equal(t, status, p.Status, p.Detail)
	require.Contains(t, p.Detail, why)
}

func TestBadTokensAreRefused(t *testing.T) {
	provider, stranger := st.StartIssuer(t), st.StartIssuer(t)
	v := verifier(t, provider.URL, nil)
	claims, err := json.Marshal(provider.Claims(st.NewUser(contracts.RolePinEmployee)))
	require.NoError(t, err)
	encode := base64.RawURLEncoding.EncodeToString

	for bad, why := range map[string]string{
		token(t, provider, st.JSON{"exp": time.Now().Add(-time.Minute).Unix()}): "expired",
		token(t, provider, st.JSON{"exp": nil}):                                 "not a current JWT",
		token(t, provider, st.JSON{"nbf": time.Now().Add(time.Hour).Unix()}):    "not a current JWT",
		token(t, provider, st.JSON{"aud": "another"}):                           "audience",
		token(t, provider, st.JSON{"iss": stranger.URL}):                        "issuer",
		token(t, provider, st.JSON{"sub": ""}):                                  "subject",
		token(t, stranger, st.JSON{"iss": provider.URL}):                        "signed by the provider",
		encode([]byte(`{"alg":"none"}`)) + "." + encode(claims) + ".":           "signed by the provider",
		"garbage": "signed by the provider",
	} {
		requireRefused(t, v, bad, http.StatusUnauthorized, why)
	}
	requireRefused(t, v, token(t, provider, st.JSON{"role": "Visitor"}), http.StatusForbidden, "names no role")
	requireRefused(t, v, token(t, provider, st.JSON{"role": "DeveloperManager"}), http.StatusForbidden, "needs a company")
}

func TestAProviderOutageAtStartIsSurvived(t *testing.T) {
	var up atomic.Bool
	provider := st.StartIssuer(t)
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !up.Load() {
			http.Error(w, "down", http.StatusBadGateway)
			return
		}
		provider.ServeHTTP(w, r)
	}))
	defer front.Close()
	provider.URL = front.URL

	for _, settings := range []map[string]string{nil, {"OIDC_JWKS_URL": front.URL + "/keys"}} {
		v := verifier(t, front.URL, settings)
		up.Store(false)
		requireRefused(t, v, token(t, provider, nil), http.StatusServiceUnavailable, "cannot be reached")
		up.Store(true)
		st.Eventually(t, "a token is accepted", func() bool {
			_, err := v.Verify(t.Context(), token(t, provider, nil))
			return err == nil
		})
	}
}

func TestPrefetchedKeysServeAFirstTokenDuringAnOutage(t *testing.T) {
	var calls atomic.Int64
	provider := st.StartIssuer(t)
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if calls.Add(1) != 2 {
			http.Error(w, "down", http.StatusBadGateway)
			return
		}
		provider.ServeHTTP(w, r)
	}))
	defer front.Close()
	v := verifier(t, provider.URL, map[string]string{"OIDC_JWKS_URL": front.URL + "/keys"})
	v.Prefetch(t.Context())
	_, err := v.Verify(t.Context(), token(t, provider, nil))
	require.NoError(t, err)
}

func TestClaimsOfAnyProviderNameTheCaller(t *testing.T) {
	provider := st.StartIssuer(t)
	v := verifier(t, provider.URL, map[string]string{"OIDC_ROLE_CLAIM": "realm_access.roles", "OIDC_COMPANY_CLAIM": "https://pin.example/company"})
	company := uuid.New()
	verify := func(claims st.JSON) auth.Caller {
		claims["sub"], claims["https://pin.example/company"] = "provider|42", company
		caller, err := v.Verify(t.Context(), token(t, provider, claims))
		require.NoError(t, err)
		return caller
	}
	// Stored data is keyed by this id, so it must never change.
	user := uuid.MustParse("413caa42-56c7-571b-ba34-89dcfd6236b5")

	require.Equal(t, auth.Caller{UserID: user, Role: contracts.RoleAgent, CompanyID: company},
		verify(st.JSON{"realm_access": st.JSON{"roles": []string{"offline_access", "Agent", "Investor"}}}))
	require.Equal(t, auth.Caller{UserID: user, Role: contracts.RoleInvestor},
		verify(st.JSON{"realm_access": st.JSON{"roles": "Investor"}}), "an investor has no company")
	require.Equal(t, auth.Caller{UserID: user, Machine: true}, verify(st.JSON{"scope": "openid pin:machine"}))
}
