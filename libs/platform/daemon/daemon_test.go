package daemon

import (
	"testing"

	"github.com/stretchr/testify/require"

	"pin.example/libs/platform/service"
)

func TestMalformedLogLevelIsRefusedByItsName(t *testing.T) {
	t.Setenv("PIN_LOG_LEVEL", "loud")
	require.ErrorContains(t, run(service.Definition{}, true), "PIN_LOG_LEVEL")
}
