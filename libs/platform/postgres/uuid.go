package postgres

import (
	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgtype"
)

// uuidCodec sends a uuid.UUID as its bytes. pgx would go by way of its text, after a failed attempt.
type uuidCodec struct{ pgtype.UUIDCodec }

func (c uuidCodec) PlanEncode(m *pgtype.Map, oid uint32, format int16, value any) pgtype.EncodePlan {
	switch value.(type) {
	case uuid.UUID, *uuid.UUID:
		if format == pgtype.BinaryFormatCode {
			return c
		}
	}
	return c.UUIDCodec.PlanEncode(m, oid, format, value)
}

// Encode gives nil for NULL.
func (uuidCodec) Encode(value any, buf []byte) ([]byte, error) {
	if id, ok := value.(uuid.UUID); ok {
		return append(buf, id[:]...), nil
	}
	if id := value.(*uuid.UUID); id != nil {
		return append(buf, id[:]...), nil
	}
	return nil, nil
}
